"""Build a site, and inspect its files."""

import os
import shutil
import subprocess
import sys


def get_environment_without_settings():
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("BOOK_")
    }


def run_build_command(book):
    """Build as `make book` does, with the book's copies of booktools and regtools."""
    command = [sys.executable, "-m", "booktools", "build"]
    env = get_environment_without_settings()
    return subprocess.run(command, cwd=book, env=env, capture_output=True, text=True)


def build_site(book, *options, **environment):
    env = get_environment_without_settings()
    jupyter_book = shutil.which("jupyter-book", path=os.path.dirname(sys.executable))
    command = [jupyter_book, "build", book, "--warningiserror", "--keep-going"]
    return subprocess.run(
        [*command, *options], env=env | environment, capture_output=True, text=True
    )


def find_files_containing(directory, word):
    paths = [path for path in directory.rglob("*") if path.is_file()]
    return {path.name for path in paths if word.encode() in path.read_bytes().lower()}
