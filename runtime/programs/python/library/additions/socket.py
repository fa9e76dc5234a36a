from _sandbox.kernel import call as _call


def socketpair(family=None, type=SOCK_STREAM, proto=0):
    return tuple(socket(AF_INET, SOCK_STREAM, 0, fd) for fd in divmod(_call("socketPair"), 1 << 16))


def _connect_ex(self, address):
    # The one in C would return the C library's number for the error.
    try:
        self.connect(address)
    except gaierror:
        raise
    except OSError as error:
        return error.errno
    return 0


socket.connect_ex = _connect_ex
# No option changes anything on a connection that never leaves the sandbox.
socket.setsockopt = lambda self, level, option, value, length=None: None
SO_REUSEADDR, SO_REUSEPORT = 2, 15
__all__ += ["SO_REUSEADDR", "SO_REUSEPORT"]
