"""Nothing outlives a process here, so none is started to clean up after the others."""

import os
from types import SimpleNamespace

_resource_tracker = SimpleNamespace()


def ensure_running():
    pass


def register(name, rtype):
    pass


unregister = register


def getfd():
    return os.open(os.devnull, os.O_WRONLY)
