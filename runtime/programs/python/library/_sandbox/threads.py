"""The _thread module, for threads that take turns. scheduler.ts switches between them.

As in CPython itself, a switch can come only at a call or at the end of a loop's body.
"""

import _thread
import sys
from time import monotonic

from .kernel import call

MAIN_IDENT = _thread.get_ident()
interrupt_this = _thread.interrupt_main


class Current(_thread._local):
    # The scheduler's number for this thread.
    number = 0


current = Current()
# What each living thread runs, which the scheduler knows only by its address.
running = {}
to_join = []
last_number = 0


def get_ident():
    return MAIN_IDENT + current.number


def park(seconds):
    try:
        call("park", None if seconds is None else min(max(seconds, 0), 1e9) * 1000)
    except InterruptedError:
        pass


def wait_for(condition, waiters, timeout=None):
    """Lets other threads run until the condition holds. Whoever changes it wakes the waiters."""
    deadline = None if timeout is None else monotonic() + timeout
    waiters.append(current.number)
    try:
        while not condition():
            park(None if deadline is None else deadline - monotonic())
            if deadline is not None and monotonic() >= deadline:
                return condition()
        return True
    finally:
        waiters.remove(current.number)


def wake(waiters):
    for number in waiters[:]:
        call("wake", number)


class Sleep:
    """An object, since a function would become a method when a class keeps it, which the built-in one does not."""

    __name__ = __qualname__ = "sleep"

    def __call__(self, seconds, /):
        if not isinstance(seconds, float):
            seconds = range(seconds).stop
        if not seconds >= 0:
            raise ValueError("sleep length must be non-negative")
        wait_for(bool, [], seconds)


class lock:
    __module__ = "_thread"
    __slots__ = ("_held", "_waiters", "__weakref__")

    def __init__(self):
        self._held = False
        self._waiters = []

    def acquire(self, blocking=True, timeout=-1):
        if timeout != -1 and not blocking:
            raise ValueError("can't specify a timeout for a non-blocking call")
        if timeout < 0 and timeout != -1:
            raise ValueError("timeout value must be a non-negative number")
        while self._held:
            limit = None if timeout == -1 else timeout
            if not blocking or not wait_for(lambda: not self._held, self._waiters, limit):
                return False
        self._held = True
        return True

    def release(self):
        if not self._held:
            raise RuntimeError("release unlocked lock")
        self._held = False
        if self._waiters:
            wake(self._waiters)

    def locked(self):
        return self._held

    __enter__ = acquire

    def __exit__(self, *error):
        self.release()

    def __reduce__(self):
        raise TypeError(f"cannot pickle '_thread.{type(self).__name__}' object")

    def __repr__(self):
        state = "locked" if self.locked() else "unlocked"
        return f"<{state} _thread.{type(self).__name__} object at {id(self):#x}>"

    def _at_fork_reinit(self):
        self.__init__()


class RLock:
    __module__ = "_thread"
    __slots__ = ("_lock", "_owner", "_count", "__weakref__")

    def __init__(self):
        self._lock = lock()
        self._owner = None
        self._count = 0

    def acquire(self, blocking=True, timeout=-1):
        if self._owner != current.number:
            if not self._lock.acquire(blocking, timeout):
                return False
            self._owner = current.number
        self._count += 1
        return True

    def release(self):
        if self._owner != current.number:
            raise RuntimeError("cannot release un-acquired lock")
        self._count -= 1
        if not self._count:
            self._owner = None
            self._lock.release()

    def locked(self):
        return self._count > 0

    def _is_owned(self):
        return self._owner == current.number

    def _recursion_count(self):
        return self._count if self._is_owned() else 0

    def _release_save(self):
        count, self._count = self._count, 1
        self.release()
        return count

    def _acquire_restore(self, count):
        self.acquire()
        self._count = count

    __enter__ = acquire
    __exit__ = lock.__exit__
    __reduce__ = lock.__reduce__
    __repr__ = lock.__repr__
    _at_fork_reinit = lock._at_fork_reinit


class ThreadHandle:
    def __init__(self, ident=0):
        self.ident = ident
        self._done = False
        self._waiters = []

    def is_done(self):
        return self._done

    def join(self, timeout=None):
        wait_for(self.is_done, self._waiters, None if timeout == -1 else timeout)

    def _set_done(self):
        self._done = True
        wake(self._waiters)


def start_joinable_thread(function, handle=None, daemon=True):
    global last_number
    if sys.is_finalizing():
        raise PythonFinalizationError("can't create new thread at interpreter shutdown")
    number = last_number = last_number + 1
    handle = handle or ThreadHandle()
    handle.ident = MAIN_IDENT + number

    def run():
        current.number = number
        try:
            function()
        except SystemExit:
            pass
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            handle._set_done()
            del running[number]

    running[number] = run
    try:
        call("startThread", number, id(run))
    except OSError:
        raise RuntimeError("can't start new thread") from None
    if not daemon:
        to_join.append(handle)
    return handle


def start_new_thread(function, args, kwargs={}):
    return start_joinable_thread(lambda: function(*args, **kwargs)).ident


def interrupt_main(signum=2, /):
    # CPython takes every thread here for the main one, and would run the handler on this one.
    if current.number:
        call("signalMain", signum)
    else:
        interrupt_this(signum)


def shutdown():
    while to_join:
        to_join.pop().join()


def install():
    sys.modules["time"].sleep = Sleep()
    vars(_thread).update(
        LockType=lock,
        lock=lock,
        allocate_lock=lock,
        RLock=RLock,
        get_ident=get_ident,
        get_native_id=get_ident,
        start_new_thread=start_new_thread,
        start_joinable_thread=start_joinable_thread,
        _ThreadHandle=ThreadHandle,
        _make_thread_handle=ThreadHandle,
        _count=running.__len__,
        interrupt_main=interrupt_main,
        _shutdown=shutdown,
    )
