# Nothing outlives a process here, so no process is started to clean up after the others.
def register(name, rtype):
    pass


unregister = register


def ensure_running():
    pass


def getfd():
    return os.open(os.devnull, os.O_WRONLY)
