def _refuse_to_share(self):
    raise NotImplementedError(
        "Processes cannot share a lock in this sandbox, so multiprocessing's Pool, Queue and ProcessPoolExecutor "
        "do not work. Use ThreadPoolExecutor, or a Process with a Pipe."
    )


SemLock.__getstate__ = _refuse_to_share
