"""The server from which each notebook's process is forked, after it imports `preload`.

Windows and macOS spawn each process instead, and have no such server.
"""

import multiprocessing
from multiprocessing import forkserver
from multiprocessing.context import BaseContext

PRELOAD_MODULE = f"{__package__}.preload"


def get_process_context() -> BaseContext:
    """Return the default context. Its first process starts the server, if necessary."""
    context = multiprocessing.get_context()
    context.set_forkserver_preload([PRELOAD_MODULE])
    return context


def start_fork_server() -> None:
    """Start the server now, and return without waiting for its imports."""
    if get_process_context().get_start_method() == "forkserver":
        forkserver.ensure_running()
