"""Runs before any other module is imported, whatever options Python was started with."""

import posix
import sys
from _frozen_importlib_external import SourceFileLoader

from . import BYTECODE_FOLDER, PREFIX, errors, kernel, processes, threads, times

errors.install()
kernel.call("useLinuxErrors", id(errors.TRANSLATIONS))
threads.install()
processes.install()
times.install()

# Libraries take "emscripten" to mean a web page with no sockets or processes, and reach for JavaScript instead.
sys.platform = "linux"
sys.prefix = sys.exec_prefix = PREFIX
sys.pycache_prefix = sys.pycache_prefix or BYTECODE_FOLDER


def path_stats(loader, path):
    """Bytecode knows its source by size and second, and an agent can swap two files faster than that."""
    status = posix.stat(path)
    is_installed = status.st_dev
    stamp = status.st_mtime if is_installed else status.st_mtime_ns // 10**6 + (status.st_ino << 16)
    return {"mtime": stamp, "size": status.st_size}


SourceFileLoader.path_stats = path_stats
