"""Processes, for the posix module. They are started by children.py."""

import errno
import posix

from .kernel import call
from .threads import interrupt_main

NO_FORK = "This sandbox cannot fork a process. Use subprocess, or threads."
SIGINT = 2


def getpid():
    return call("pid")


def waitpid(pid, options, /):
    while True:
        try:
            ended = call("wait", pid, not options & posix.WNOHANG)
            return ended, ended and call("collect", ended)
        except InterruptedError:
            pass


def kill(pid, number, /):
    if pid != getpid():
        call("kill", pid, number)
    elif number:
        import _signal

        (interrupt_main if callable(_signal.getsignal(number)) else _signal.raise_signal)(number)


def system(command):
    from .children import spawn

    return waitpid(spawn(["sh", "-c", command], ["/bin/sh"]), 0)[1]


def execve(path, argv, env):
    """The new program cannot take this one's place, so it runs as a child whose exit code is passed on."""
    import subprocess

    posix._exit(subprocess.call(argv, executable=path, env=env, close_fds=False))


def set_inheritable(fd, inheritable, /):
    # The C library drops this request before it reaches the kernel.
    from fcntl import F_SETFD, FD_CLOEXEC, fcntl

    fcntl(fd, F_SETFD, 0 if inheritable else FD_CLOEXEC)


def fork():
    raise OSError(errno.ENOSYS, NO_FORK)


def link(source, target, **options):
    raise OSError(errno.EPERM, "This sandbox has no hard links. Use os.symlink, or a copy", source, None, target)


def mkfifo(path, mode=0o666, *, dir_fd=None):
    raise OSError(errno.EPERM, "This sandbox has no named pipes. Use os.pipe", path)


def install():
    vars(posix).update(
        getpid=getpid,
        waitpid=waitpid,
        wait=lambda: waitpid(-1, 0),
        kill=kill,
        killpg=kill,
        getpgid=lambda pid: pid or getpid(),
        system=system,
        execve=execve,
        execv=lambda path, argv: execve(path, argv, None),
        fork=fork,
        link=link,
        mkfifo=mkfifo,
        getlogin=lambda: "user",
        sched_getaffinity=lambda pid: set(range(posix.cpu_count() or 1)),
        set_inheritable=set_inheritable,
    )
    # Python turns this one into KeyboardInterrupt without being asked.
    call("trap", SIGINT, True)
