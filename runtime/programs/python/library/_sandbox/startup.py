"""Runs before any other module is imported, whatever options Python was started with."""

import sys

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
