"""Keep an incremental build equal to a clean one.

Sphinx rebuilds a page when its source changes. It never deletes an output file, does
not notice a change in an extension, and does not repeat an earlier warning.
"""

import shutil
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from .. import ROOT
from ..filesystem import compute_digest, compute_directory_digest
from ..notebooks.output_cache import compute_environment_digest

TOOL_DIRECTORIES = [
    "booktools",
    "web/python",
    "web/scripts",
    "web/src",
    "web/theme",
    "web/vendor",
]
SETTINGS_FILES = ["_config.yml", "_toc.yml", "web/package-lock.json"]
# In the doctree directory. It exists only if the last build had no warning or error.
STAMP_FILE_NAME = "inputs.digest"
TARGETS_KEY = "book_targets"  # in the metadata of each document


class IncrementalBuild:
    """The state that one build's event handlers share."""

    def __init__(self) -> None:
        self._inputs_digest = ""
        self._previous_targets: dict[str, object] = {}

    def discard_stale_build(self, app: Sphinx, config: Config) -> None:
        """Delete the last build, unless it succeeded with these tools and settings."""
        self._inputs_digest = _compute_inputs_digest(app, config)
        stamp_path = Path(app.doctreedir, STAMP_FILE_NAME)
        expected_stamp = self._compute_stamp(app)
        is_reusable = stamp_path.exists() and stamp_path.read_text() == expected_stamp
        stamp_path.unlink(missing_ok=True)
        if not is_reusable:
            for directory in app.doctreedir, app.outdir:
                shutil.rmtree(directory, ignore_errors=True)
                directory.mkdir(parents=True, exist_ok=True)

    def record_targets(self, _app: Sphinx, env: BuildEnvironment, _: object) -> None:
        """Remember what other pages could link to, before any page is read again."""
        self._previous_targets = _list_targets(env)

    def list_dependent_pages(self, _app: Sphinx, env: BuildEnvironment) -> set[str]:
        """Return every page if a title or a link's target has changed, or else none."""
        return set() if _list_targets(env) == self._previous_targets else env.found_docs

    def write_stamp(self, app: Sphinx, error: Exception | None) -> None:
        """Mark this build as reusable, if it succeeded."""
        if error is None and not app._warncount:
            Path(app.doctreedir, STAMP_FILE_NAME).write_text(self._compute_stamp(app))

    def _compute_stamp(self, app: Sphinx) -> str:
        """_static/ changes if the site is deleted, or after `booktools bundle`."""
        static_digest = compute_directory_digest(Path(app.outdir, "_static"))
        return f"{self._inputs_digest} {static_digest}"


def setup(app: Sphinx) -> None:
    build = IncrementalBuild()
    app.connect("config-inited", build.discard_stale_build, priority=100)
    app.connect("env-before-read-docs", build.record_targets)
    app.connect("doctree-read", _store_targets, priority=900)
    app.connect("env-updated", build.list_dependent_pages)
    app.connect("build-finished", build.write_stamp, priority=999)


def _compute_inputs_digest(app: Sphinx, config: Config) -> str:
    parts = [
        compute_environment_digest(),
        [compute_directory_digest(ROOT / name) for name in TOOL_DIRECTORIES],
        [(ROOT / name).read_bytes() for name in SETTINGS_FILES],
        [config.book_edition, config.book_repository, app.outdir],
    ]
    return compute_digest(repr(parts).encode())


def _store_targets(app: Sphinx, doctree: nodes.document) -> None:
    titles = [section[0].astext() for section in doctree.findall(nodes.section)]
    ids = [node["ids"] for node in doctree.findall(nodes.Element) if node["ids"]]
    app.env.metadata[app.env.docname][TARGETS_KEY] = (titles, ids)


def _list_targets(env: BuildEnvironment) -> dict[str, object]:
    return {name: metadata.get(TARGETS_KEY) for name, metadata in env.metadata.items()}
