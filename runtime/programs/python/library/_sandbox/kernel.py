"""Calls to system/requests.ts."""

from _json import encode_basestring_ascii
from posix import system

from . import errors

ERROR_BASE = -10_000


def to_json(value):
    # The json module would take longer to import than Python takes to start.
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ",".join([f"{to_json(key)}:{to_json(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join([to_json(item) for item in value]) + "]"
    return "null" if value is None else repr(value + 0)


def call(*request):
    answer = system(to_json(request))
    if answer < 0:
        raise OSError(*errors.TRANSLATIONS.get(ERROR_BASE - answer, errors.UNKNOWN))
    return answer


def fetch(*request):
    """For the calls that answer with a pipe."""
    with open(call(*request), "rb") as pipe:
        return pipe.read()
