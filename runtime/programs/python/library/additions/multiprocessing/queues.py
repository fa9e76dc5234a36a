def _share_pipe(kind):
    """A pipe that is handed to a child has that one reader, and a queue has many."""
    get_state = kind.__getstate__

    def __getstate__(self):
        from _sandbox.sharing import share

        return tuple(share(part) if isinstance(part, connection.Connection) else part for part in get_state(self))

    kind.__getstate__ = __getstate__


_share_pipe(Queue)
_share_pipe(SimpleQueue)
