"""The store behind shelve. Its files are those of CPython's default, dbm.sqlite3."""

import os
import sqlite3
from collections.abc import MutableMapping


class _Error(OSError):
    pass


error = (_Error, OSError)


class _Database(MutableMapping):
    def __init__(self, path, flag):
        if flag not in ("r", "w", "c", "n"):
            raise ValueError(f"Flag must be one of 'r', 'w', 'c', or 'n', not {flag!r}")
        if flag in "rw" and not os.path.exists(path):
            raise _Error("db file doesn't exist; use 'c' or 'n' flag to create a new db")
        if flag == "n" and os.path.exists(path):
            os.remove(path)
        self._connection = sqlite3.connect(path, autocommit=True)
        if flag == "r":
            self._run("PRAGMA query_only = 1")
        else:
            self._run("CREATE TABLE IF NOT EXISTS Dict (key BLOB UNIQUE NOT NULL, value BLOB NOT NULL)")

    def _run(self, statement, *values):
        try:
            return self._connection.execute(statement.replace("?", "CAST(? AS BLOB)"), values)
        except sqlite3.Error as failure:
            raise _Error(str(failure)) from None

    def __getitem__(self, key):
        for (value,) in self._run("SELECT value FROM Dict WHERE key = ?", key).fetchall():
            return value
        raise KeyError(key)

    def __setitem__(self, key, value):
        self._run("REPLACE INTO Dict VALUES (?, ?)", key, value)

    def __delitem__(self, key):
        if not self._run("DELETE FROM Dict WHERE key = ?", key).rowcount:
            raise KeyError(key)

    def __iter__(self):
        return iter(self.keys())

    def __len__(self):
        return self._run("SELECT COUNT(*) FROM Dict").fetchone()[0]

    def keys(self):
        return [key for (key,) in self._run("SELECT key FROM Dict")]

    def close(self):
        self._connection.close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()


def open(file, flag="r", mode=0o666):
    return _Database(os.fsdecode(file), flag)
