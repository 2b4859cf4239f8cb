"""A rebuild does only the work that an edit needs, and equals a clean build."""

import re

from booktools.filesystem import compute_digest, list_files
from tests.support.site_build import run_build_command


def replace_text(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def list_executed_notebooks(book):
    result = run_build_command(book)
    assert result.returncode == 0, result.stderr
    return sorted(re.findall(r"Executing (\w+)\.ipynb", result.stdout))


def test_rebuild_executes_only_what_changed(small_book):
    source = small_book / "chapters" / "01_lines.ipynb"
    site = small_book / "_build" / "html"
    edited_page = site / "chapters" / "01_lines.html"
    other_page = site / "chapters" / "02_lines.html"
    assert list_executed_notebooks(small_book) == ["01_lines", "02_lines"]
    other_page_time = other_page.stat().st_mtime_ns
    frames = set(site.glob("_frames/*"))

    replace_text(source, "It rises.", "It increases.")
    assert list_executed_notebooks(small_book) == []
    assert "It increases." in edited_page.read_text("utf-8")
    assert set(site.glob("_frames/*")) == frames

    replace_text(source, "[0, a]", "[a, 0]")
    assert list_executed_notebooks(small_book) == ["01_lines"]
    assert len(set(site.glob("_frames/*")) - frames) == 3
    assert other_page.stat().st_mtime_ns == other_page_time
    assert frames < set(site.glob("_frames/*"))  # the other page still shows them

    replace_text(small_book / "regtools" / "style.py", "#332288", "#000000")
    assert list_executed_notebooks(small_book) == ["01_lines", "02_lines"]
    assert set(site.glob("_frames/*")).isdisjoint(frames)


def compute_file_digests(directory):
    paths = list_files(directory)
    return {name: compute_digest(path.read_bytes()) for name, path in paths.items()}


def test_rebuilt_site_equals_a_clean_build(small_book):
    site = small_book / "_build" / "html"
    script = site / "_static" / "book" / "main.js"
    assert run_build_command(small_book).returncode == 0
    script_time = script.stat().st_mtime_ns
    for path in small_book.glob("chapters/*.ipynb"):
        replace_text(path, "[0, a]", "[a, 0]")
    assert run_build_command(small_book).returncode == 0
    assert script.stat().st_mtime_ns == script_time
    rebuilt_digests = compute_file_digests(site)

    script.write_text("")  # makes the next build start in an empty directory
    assert run_build_command(small_book).returncode == 0
    assert script.stat().st_size > 0
    assert compute_file_digests(site) == rebuilt_digests


def test_edit_that_breaks_another_page_fails_every_rebuild(small_book):
    chapters = small_book / "chapters"
    for path in chapters.glob("*.ipynb"):
        path.unlink()
    (chapters / "01_lines.md").write_text("# One\n\n$$\nx \\tag{1.1}\n$$\n")
    (chapters / "02_lines.md").write_text("# Two\n\nSee (1.1).\n")
    assert run_build_command(small_book).returncode == 0
    replace_text(chapters / "01_lines.md", "1.1", "1.2")
    for _ in range(2):
        result = run_build_command(small_book)
        assert result.returncode != 0
        assert "the book has no (1.1)" in result.stderr


def test_failing_cell_names_its_notebook(small_book):
    replace_text(small_book / "chapters" / "01_lines.ipynb", "[0, a]", "[0, b]")
    result = run_build_command(small_book)
    assert result.returncode != 0
    assert "NameError" in result.stderr
    assert "01_lines" in result.stderr
