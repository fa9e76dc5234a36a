from _sandbox.kernel import call as _call


def _submit_inline(self, fn, /, *args, **kwargs):
    future = _base.Future()
    try:
        future.set_result(fn(*args, **kwargs))
    except Exception as error:
        future.set_exception(error)
    return future


if not _call("hasThreads"):
    ThreadPoolExecutor.submit = _submit_inline
