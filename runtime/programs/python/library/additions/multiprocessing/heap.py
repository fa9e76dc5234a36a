# There is no /dev/shm, so its files go in the temporary folder.
Arena._dir_candidates = []


def _refuse_to_share(arena):
    raise NotImplementedError("Processes cannot share memory in this sandbox. Use a Queue, a Manager or threads.")


reduction.register(Arena, _refuse_to_share)
