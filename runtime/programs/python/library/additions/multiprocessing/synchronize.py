def _share(self):
    from _sandbox.sharing import share

    context.assert_spawning(self)
    return share(self._semlock, kind=self._semlock.kind, maxvalue=self._semlock.maxvalue)


def _adopt(self, semlock):
    self._semlock = semlock
    self._make_methods()


SemLock.__getstate__ = _share
SemLock.__setstate__ = _adopt
