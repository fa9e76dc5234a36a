_available_timezones = available_timezones


def available_timezones():
    from _sandbox.kernel import fetch

    return _available_timezones() or set(fetch("zoneNames").decode().split())
