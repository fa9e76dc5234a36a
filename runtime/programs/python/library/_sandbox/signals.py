"""Signals and timers, for additions/signal.py."""

import _signal
import errno
from time import monotonic

from .kernel import call
from .threads import park

set_handler = _signal.signal
alarm_due = 0


def signal(number, handler, /):
    before = set_handler(number, handler)
    call("trap", number, handler != _signal.SIG_DFL)
    return before


def setitimer(which, seconds, interval=0.0, /):
    global alarm_due
    if which != _signal.ITIMER_REAL or interval:
        raise _signal.ItimerError(errno.ENOSYS, "This sandbox has only ITIMER_REAL, without an interval.")
    left = max(alarm_due - monotonic(), 0.0)
    alarm_due = seconds and monotonic() + seconds
    call("alarm", _signal.SIGALRM, seconds * 1000)
    return left, 0.0


def alarm(seconds, /):
    return round(setitimer(_signal.ITIMER_REAL, seconds)[0])


def pause():
    park(None)
