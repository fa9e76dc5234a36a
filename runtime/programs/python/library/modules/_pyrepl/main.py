"""The terminal gathers whole lines, so Python's plain prompt stands in for the one that edits them itself."""

import sys

CAN_USE_PYREPL = False
FAIL_REASON = ""


def interactive_console(mainmodule=None, quiet=False, pythonstartup=False):
    return sys._baserepl()
