# The one in C waits on a lock that knows nothing of the sandbox's threads.
SimpleQueue = _PySimpleQueue
