/** The Python that packages are chosen for. */
export const PYTHON_VERSION = '3.14.2';
const SHORT_VERSION = '3.14';

/** What `pip --version` says. It is the release whose commands and output this one follows. */
export const PIP_VERSION = '25.3';

/** The names that a requirement's marker can test (PEP 508). Packages that know Emscripten leave out what it cannot run. */
export const MARKER_VALUES: Record<string, string> = {
  implementation_name: 'cpython',
  implementation_version: PYTHON_VERSION,
  os_name: 'posix',
  platform_machine: 'wasm32',
  platform_python_implementation: 'CPython',
  platform_release: '',
  platform_system: 'Emscripten',
  platform_version: '',
  python_full_version: PYTHON_VERSION,
  python_version: SHORT_VERSION,
  sys_platform: 'emscripten',
};

export type Format = 'wasm wheel' | 'pure wheel' | 'source';

/** The version of a file in an index, and its format if that can be installed here. */
export function describeFile(filename: string): { version: string; format?: Format } | undefined {
  const source = /-(\d[^-]*)\.(tar\.gz|zip)$/.exec(filename);
  if (source?.[1]) return { version: source[1], format: 'source' };
  const [, version, python = '', abi, platform = ''] =
    /^[^-]+-([^-]+)(?:-\d[^-]*)?-([^-]+)-([^-]+)-([^-]+)\.whl$/.exec(filename) ?? [];
  if (!version) return undefined;
  const suitsPython = python.split('.').some((tag) => /^(py3\d*|cp314)$/.test(tag)) || abi === 'abi3';
  if (suitsPython && platform === 'any') return { version, format: 'pure wheel' };
  const isWasm = /(^|\.)(pyemscripten|pyodide)_2026_0_wasm32($|\.)/.test(platform);
  return { version, format: suitsPython && isWasm ? 'wasm wheel' : undefined };
}
