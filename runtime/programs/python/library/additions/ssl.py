# Pyodide's stand-in would report a handshake that never took place.
def _refuse(*args, **options):
    raise SSLError("This sandbox has no TLS. Use plain HTTP on localhost.")


SSLContext.wrap_socket = SSLContext.wrap_bio = _refuse
