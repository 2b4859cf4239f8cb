"""Move the figures' frames out of the page, into files that load when needed."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from ..web.frames import FRAME_DIRECTORY_NAME, delete_unused_frames, write_frames


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", _write_frames)
    app.connect("build-finished", _delete_unused_frames)


def _write_frames(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "html":
        return
    directory = Path(app.outdir, FRAME_DIRECTORY_NAME)
    url = relative_uri(app.builder.get_target_uri(docname), FRAME_DIRECTORY_NAME)
    for raw in list(doctree.findall(nodes.raw)):
        raw[:] = [nodes.Text(write_frames(raw.astext(), directory, url))]


def _delete_unused_frames(app: Sphinx, _error: Exception | None) -> None:
    """An edited figure's earlier frames are in no page or deck."""
    site_directory = Path(app.outdir)
    page_paths = site_directory.rglob("*.html")
    delete_unused_frames(site_directory / FRAME_DIRECTORY_NAME, page_paths)
