"""Semaphores that hold within one process. Others reach them through _sandbox/sharing.py."""

import threading

RECURSIVE_MUTEX = 0
flags = {}


def sem_unlink(name):
    pass


class SemLock:
    SEM_VALUE_MAX = 2**31 - 1

    def __init__(self, kind, value, maxvalue, name, unlink):
        self.kind, self.maxvalue, self.name, self.handle = kind, maxvalue, None, id(self)
        self._semaphore = threading.Semaphore(value)
        self._owner = None
        self._held = 0

    def acquire(self, block=True, timeout=None):
        is_again = self.kind == RECURSIVE_MUTEX and self._is_mine()
        if not is_again and not self._semaphore.acquire(block, timeout if block else None):
            return False
        self._owner = threading.get_ident()
        self._held += 1
        return True

    def release(self):
        if self._get_value() >= self.maxvalue:
            raise ValueError("semaphore or lock released too many times")
        self._held -= 1
        if self.kind != RECURSIVE_MUTEX or not self._held:
            self._semaphore.release()

    __enter__ = acquire

    def __exit__(self, *error):
        self.release()

    def _count(self):
        return self._held

    def _is_mine(self):
        return self._held > 0 and self._owner == threading.get_ident()

    def _get_value(self):
        return self._semaphore._value

    def _is_zero(self):
        return not self._get_value()
