"""Shares multiprocessing's locks and queues. Each stays with the process that made it, which the others call."""

import os
import socket
import threading
from multiprocessing.connection import Connection

from .kernel import call

ADDRESS = f"objects of {os.getpid()}"

# By the original's id, which keeping the original keeps unique.
shared = {}
own = threading.local()


class Remote:
    """Stands for a semaphore, or for an end of a queue's pipe."""

    def __init__(self, address, key, **attributes):
        vars(self).update(attributes, _address=address, _key=key)

    def _call(self, method, *args, **options):
        # A connection for each thread, since a call may wait, and a lock belongs to a thread.
        connections = vars(own)
        if self._address not in connections:
            connections[self._address] = Connection(call("namedSocket", "connect", self._address))
        connection = connections[self._address]
        try:
            connection.send((self._key, method, args, options))
            error, result = connection.recv()
        except BaseException:
            connections.pop(self._address).close()
            raise
        if error:
            raise error
        return result

    def __getattr__(self, method):
        if method.startswith("__"):
            raise AttributeError(method)
        return lambda *args, **options: self._call(method, *args, **options)

    def __enter__(self):
        return self.acquire()

    def __exit__(self, *error):
        self.release()

    def send_bytes(self, data):
        self._call("send_bytes", bytes(data))

    def close(self):
        pass


def share(thing, **attributes):
    if isinstance(thing, Remote):
        return thing
    if not shared:
        listener = socket.socket(fileno=call("namedSocket", "listen", ADDRESS))
        threading._start_joinable_thread(lambda: accept(listener))
    if id(thing) not in shared:
        # As on Linux, a child's end of a pipe stays open when its parent closes its own.
        copy = isinstance(thing, Connection) and Connection(os.dup(thing.fileno()), thing.readable, thing.writable)
        shared[id(thing)] = (copy or thing, thing)
    return Remote(ADDRESS, id(thing), **attributes)


def accept(listener):
    listener.setblocking(True)
    while True:
        connection = Connection(listener._accept()[0])
        threading._start_joinable_thread(lambda connection=connection: serve(connection))


def serve(connection):
    with connection:
        try:
            while True:
                key, method, args, options = connection.recv()
                try:
                    answer = None, getattr(shared[key][0], method)(*args, **options)
                except Exception as error:
                    answer = error, None
                connection.send(answer)
        except (EOFError, OSError):
            pass
