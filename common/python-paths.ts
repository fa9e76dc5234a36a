/** Where pip installs in the embedded runtime. It lies outside the project, so git, grep and pytest never meet it. */
export const PYTHON_PREFIX = '/home/user/.python';
export const SITE_PACKAGES = `${PYTHON_PREFIX}/lib/python3.14/site-packages`;
export const PYTHON_SCRIPTS = `${PYTHON_PREFIX}/bin`;

/** What the app calls that folder. It is stored with a session, as `node_modules` is. */
export const PYTHON_LAYER = '.python-packages';

export const isPythonLayerPath = (path: string): boolean => `${path}/`.startsWith(`${PYTHON_LAYER}/`);

/** The file that marks a folder as a virtual environment, whatever its name. */
export const VENV_MARKER = 'pyvenv.cfg';
/** All that `python -m venv` puts in one here. */
export const VENV_ENTRIES = [VENV_MARKER, '.gitignore', 'bin', 'lib'];

/** What Python's tools cache for themselves. */
export const isPythonCache = (path: string): boolean =>
  /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.coverage|[^/]+\.egg-info)(\/|$)/.test(path);
