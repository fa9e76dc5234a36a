import sys as _sys

# The wrapper that this module defined in Python, before it took the one in C.
_python_wrapper = type(wraps)(
    next(code for code in _sys._getframe().f_code.co_consts if getattr(code, "co_name", "") == "_lru_cache_wrapper"),
    globals(),
)
_lru_cache = lru_cache


@wraps(_lru_cache)
def lru_cache(maxsize=128, typed=False):
    if callable(maxsize):
        return lru_cache(typed=typed)(maxsize)
    in_c = _lru_cache(maxsize, typed)

    def decorating_function(function):
        wrapper = in_c(function)
        # Each call through C takes some of the browser's small stack, which a deep recursion would use up.
        if _sys.getrecursionlimit() <= 1000:
            return wrapper
        in_python = _python_wrapper(function, wrapper.cache_info().maxsize, typed, _CacheInfo)
        in_python.cache_parameters = wrapper.cache_parameters
        return update_wrapper(in_python, function)

    return decorating_function
