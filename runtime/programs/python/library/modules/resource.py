"""What a process has used. The limits that programs raise can be set, and those that they rely on cannot."""

import time
from collections import namedtuple

from _sandbox.kernel import call

error = OSError
RLIM_INFINITY = -1
RUSAGE_CHILDREN, RUSAGE_SELF, RUSAGE_THREAD = -1, 0, 1
RLIMIT_CPU, RLIMIT_FSIZE, RLIMIT_DATA, RLIMIT_STACK, RLIMIT_CORE = range(5)
RLIMIT_RSS, RLIMIT_NPROC, RLIMIT_NOFILE, RLIMIT_MEMLOCK, RLIMIT_AS = range(5, 10)

_FIELDS = "utime stime maxrss ixrss idrss isrss minflt majflt nswap inblock oublock msgsnd msgrcv nsignals nvcsw nivcsw"
struct_rusage = namedtuple("struct_rusage", [f"ru_{name}" for name in _FIELDS.split()], defaults=[0] * 16)
_limits = {RLIMIT_NOFILE: (4096, 4096)}


def getrusage(who, /):
    if who == RUSAGE_CHILDREN:
        return struct_rusage(0.0, 0.0)
    return struct_rusage(time.process_time(), 0.0, call("memoryInUse"))


def getrlimit(resource, /):
    return _limits.get(resource, (RLIM_INFINITY, RLIM_INFINITY))


def setrlimit(resource, limits, /):
    soft, hard = limits
    if soft != RLIM_INFINITY and resource not in (RLIMIT_STACK, RLIMIT_CORE, RLIMIT_NOFILE):
        raise ValueError("This sandbox cannot limit a process's time, memory or files. Use the timeout command.")
    _limits[resource] = soft, hard


def getpagesize():
    return 65536
