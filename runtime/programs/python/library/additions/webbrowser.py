# Pyodide's would open a window through JavaScript. As on a machine with no display, there is no browser to open.
def open(url, new=0, autoraise=True):
    return False


open_new = open_new_tab = open
