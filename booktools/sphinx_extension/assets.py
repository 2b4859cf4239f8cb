"""Add the scripts, styles and fonts in web/ to the pages."""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import ConfigError

from ..errors import BookError
from ..web.bundle import BUNDLE_DIRECTORY_NAME, write_bundle
from ..web.fonts import write_font_subsets
from .practice import VARIANTS_DIRECTORY


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", _write_bundle)
    app.connect("build-finished", _subset_fonts)
    # Priority 900 is after the default of 500, at which extensions add files.
    app.connect("html-page-context", _remove_other_assets, priority=900)
    app.add_css_file(f"{BUNDLE_DIRECTORY_NAME}/main.css")
    app.add_js_file(f"{BUNDLE_DIRECTORY_NAME}/main.js", defer="defer")


def _write_bundle(app: Sphinx) -> None:
    """Write the bundle, unless `incremental` has kept that of the last build."""
    directory = Path(app.outdir, "_static", BUNDLE_DIRECTORY_NAME)
    if app.builder.format != "html" or directory.exists():
        return
    try:
        write_bundle(Path(app.outdir))
    except BookError as error:
        raise ConfigError(str(error)) from None


def _subset_fonts(app: Sphinx, error: Exception | None) -> None:
    if error is not None or app.builder.format != "html":
        return
    site_directory = Path(app.outdir)
    write_font_subsets(
        site_directory / "_static" / BUNDLE_DIRECTORY_NAME,
        [
            *site_directory.glob("chapters/*.html"),
            *site_directory.glob(f"{VARIANTS_DIRECTORY}/*"),
        ],
    )


def _remove_other_assets(
    _app: Sphinx, _page: str, _template: str, context: dict[str, Any], _doctree: object
) -> None:
    """Sphinx and MyST-NB add files that would block rendering, and that are unused."""
    prefix = f"_static/{BUNDLE_DIRECTORY_NAME}/"
    for key in "css_files", "script_files":
        context[key] = [
            asset for asset in context[key] if str(asset.filename).startswith(prefix)
        ]
