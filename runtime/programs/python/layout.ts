/** CPython finds its library from here. */
export const EXECUTABLE = '/usr/bin/python3';
export const STANDARD_LIBRARY = '/usr/lib/python3.14';

/** Python keeps its bytecode here, in a tree that mirrors the sources, so no project gets a `__pycache__`. */
export const BYTECODE_FOLDER = '/home/user/.cache/python';

/** The time of each file of the standard library, which its bytecode records. */
export const INSTALLED_AT = Date.UTC(2025, 9, 7);

const INSTALLED = new RegExp(`^(/+(usr|bin|dev)|${BYTECODE_FOLDER}/usr)(/|$)`);

/** Whether a path is one of Python's own, which only its workers hold. */
export const isInstalled = (path: string): boolean => INSTALLED.test(path);
