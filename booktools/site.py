"""Run Jupyter Book on the book, with less time spent on start-up and exit."""

import gc
from pathlib import Path

# Imported after the fork server has started, so that two cores import at once.
lazy from jupyter_book.cli.main import build

from .notebooks.fork_server import start_fork_server


def build_site(book_directory: Path) -> None:
    """Write _build/html. A warning fails the build, after every page is written."""
    start_fork_server()
    arguments = [str(book_directory), "--warningiserror", "--keep-going"]
    build.main(arguments, standalone_mode=False)
    gc.freeze()  # or the interpreter would collect every doctree when it exits
