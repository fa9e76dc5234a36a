"""Starts children for subprocess, in place of the C function that forks."""

import errno
import os

from .kernel import call


def fork_exec(args, candidates, close_fds, passed_fds, cwd, env, stdin, _in, _out, stdout, _err, stderr, *rest):
    preexec_fn = rest[-1]
    if preexec_fn not in (None, os.setsid, os.setpgrp):
        raise OSError(errno.ENOSYS, "This sandbox cannot fork a process, so it cannot run a preexec_fn.")
    streams = [own if fd == -1 else fd for own, fd in enumerate((stdin, stdout, stderr))]
    # The C function would report a failure to start on this pipe. Here it is raised.
    error_pipe = rest[1]
    return spawn(args, candidates, cwd, env, streams, set(passed_fds) - {error_pipe}, not close_fds)


def spawn(args, candidates, cwd=None, env=None, streams=(0, 1, 2), passed_fds=(), inherit=False):
    folder = os.getcwd() if cwd is None else os.path.abspath(os.fsdecode(cwd))
    if not os.path.isdir(folder):
        raise failure(errno.ENOTDIR if os.path.exists(folder) else errno.ENOENT, cwd)
    found = [path for name in candidates if os.path.exists(path := os.path.join(folder, os.fsdecode(name)))]
    program = next((path for path in found if os.path.isfile(path) and os.access(path, os.X_OK)), None)
    if not program:
        raise failure(errno.EACCES if found else errno.ENOENT, args[0])

    argv = [os.fsdecode(arg) for arg in args]
    if any("\0" in arg for arg in argv):
        raise ValueError("embedded null byte")
    # The shell's messages and its rules on commands go by the name, so a tool keeps its own.
    is_tool = os.path.dirname(program) in ("/bin", "/usr/bin")
    return call(
        "spawn",
        {
            "argv": [os.path.basename(program) if is_tool and env is None else program, *argv[1:]],
            "cwd": folder,
            "env": dict(os.environ) if env is None else dict(os.fsdecode(pair).split("=", 1) for pair in env),
            "streams": streams,
            "passed": list(passed_fds),
            "inherit": inherit,
        },
    )


def failure(number, name):
    return OSError(number, os.strerror(number), name)
