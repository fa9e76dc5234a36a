_load_tzdata = load_tzdata


def load_tzdata(key):
    # Pyodide's advice is to call JavaScript.
    from importlib.util import find_spec

    if not find_spec("tzdata"):
        raise ZoneInfoNotFoundError(f"No time zone found with key {key}. This sandbox needs: pip install tzdata")
    return _load_tzdata(key)
