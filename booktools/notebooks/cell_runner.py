"""Run a notebook's code cells in IPython, in a new process that needs no kernel.

A kernel spends about two seconds on imports. A process that is forked from a server
which has imported `preload` starts at once. nbval runs each notebook in a real kernel.
"""

import faulthandler
import io
import os
import tempfile
from collections.abc import Mapping
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import chdir, redirect_stderr, redirect_stdout
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ..errors import BookError
from .fork_server import get_process_context

CELL_TIMEOUT_SECONDS = 300

type Output = dict[str, Any]  # in nbformat's schema


def run_cells(sources: list[str], environment: Mapping[str, str]) -> list[list[Output]]:
    """Return each cell's outputs, from an empty directory, or raise `BookError`."""
    with ProcessPoolExecutor(1, get_process_context()) as executor:
        try:
            return executor.submit(_run_in_this_process, sources, environment).result()
        except BrokenExecutor:
            raise BookError(
                f"Python crashed, or a cell ran for more than {CELL_TIMEOUT_SECONDS} s."
            ) from None


def _run_in_this_process(
    sources: list[str], environment: Mapping[str, str]
) -> list[list[Output]]:
    os.environ.update(environment, MPLBACKEND="inline")
    shell = _RecordingShell.instance(
        config=Config(HistoryManager={"enabled": False}),
        colors="nocolor",
        display_pub_class=_RecordingPublisher,
        displayhook_class=_RecordingHook,
    )
    with tempfile.TemporaryDirectory() as directory, chdir(directory):
        return list(map(shell.record_cell, sources))


class _RecordingShell(InteractiveShell):
    """Collects what a kernel would send to a notebook."""

    outputs: list[Output]

    def record_cell(self, source: str) -> list[Output]:
        self.outputs = []
        self._tracebacks: list[str] = []
        faulthandler.dump_traceback_later(CELL_TIMEOUT_SECONDS, exit=True)
        with (
            redirect_stdout(_RecordingStream("stdout", self.outputs)),
            redirect_stderr(_RecordingStream("stderr", self.outputs)),
        ):
            result = self.run_cell(source, store_history=True)
        # An error in displaying a figure gives a traceback, but the cell succeeds.
        if self._tracebacks or not result.success:
            raise BookError("\n".join(self._tracebacks) or repr(result.error_in_exec))
        return self.outputs

    def record_display(self, data: Output, metadata: Output | None) -> None:
        output = {"output_type": "display_data", "data": data}
        self.outputs.append(output | {"metadata": metadata or {}})

    def _showtraceback(self, _type: Any, _error: Any, lines: list[str]) -> None:
        self._tracebacks += lines

    def enable_gui(self, gui: str | None = None) -> None:
        """Do nothing: pyplot calls this, and inline figures need no event loop."""


class _RecordingPublisher(DisplayPublisher):
    def publish(self, data: Output, metadata: Any = None, *_: Any, **__: Any) -> None:
        _RecordingShell.instance().record_display(data, metadata)


class _RecordingHook(DisplayHook):
    """Records the value of a cell's last expression."""

    def write_output_prompt(self) -> None:
        """Print no "Out[1]:"."""

    def write_format_data(self, format_dict: Output, md_dict: Any = None) -> None:
        _RecordingShell.instance().record_display(format_dict, md_dict)

    def finish_displayhook(self) -> None:
        self._is_active = False


class _RecordingStream(io.TextIOBase):
    def __init__(self, name: str, outputs: list[Output]) -> None:
        self._name = name
        self._outputs = outputs

    def write(self, text: str) -> int:
        if self._outputs and self._outputs[-1].get("name") == self._name:
            self._outputs[-1]["text"] += text
        elif text:
            output = {"output_type": "stream", "name": self._name, "text": text}
            self._outputs.append(output)
        return len(text)
