_load_tzdata = load_tzdata


def load_tzdata(key):
    """Without the tzdata package, this makes a zone's file from what the browser knows."""
    from importlib.util import find_spec
    from io import BytesIO

    from _sandbox.kernel import fetch

    if find_spec("tzdata"):
        __import__("tzdata")
        return _load_tzdata(key)
    try:
        lines = fetch("zoneHistory", key).splitlines() if key[:1].isupper() else None
    except OSError:
        lines = None
    if not lines:
        raise ZoneInfoNotFoundError(f"No time zone found with key {key}")

    times, states = [], []
    for time, offset, is_summer, name in map(bytes.split, lines):
        times.append(int(time))
        states.append((int(offset), int(is_summer), name + b"\0"))
    kinds = list(dict.fromkeys(states))
    names = b"".join(dict.fromkeys(name for *_, name in kinds))

    def header(*counts):
        return struct.pack(">5s15x6l", b"TZif2", 0, 0, 0, *counts)

    parts = [
        header(0, 0, 0),
        header(len(times) - 1, len(kinds), len(names)),
        struct.pack(f">{len(times) - 1}q", *times[1:]),
        bytes(map(kinds.index, states[1:])),
        *(struct.pack(">lBB", offset, is_summer, names.index(name)) for offset, is_summer, name in kinds),
        names,
        b"\n\n",
    ]
    return BytesIO(b"".join(parts))
