// Published packages whose own tests are run both in the sandbox and on conda-forge's CPython.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { publishedSources, PYTEST, sha256 } from './python-index.js';

/** `args` leave out the same tests on both sides. */
export const SUITES = [
  { spec: 'schema==0.7.8' },
  { spec: 'itsdangerous==2.2.0' },
  { spec: 'cachetools==8.0.5' },
  { spec: 'toolz==1.2.0' },
  { spec: 'parse==1.22.4' },
  { spec: 'tabulate==0.10.0' },
  { spec: 'blinker==1.9.0' },
  { spec: 'camel-converter==6.0.0' },
  // The file needs ruff, a native program. The four tests need os.mkfifo or os.pathconf, and skip themselves here.
  {
    spec: 'pydantic-settings==2.16.4',
    args: '--ignore tests/test_docs.py -k "not (from_fifo or rejects_non_regular_file or unresolvable_symlink_escaping)"',
  },
];

/** All that they and their tests need. */
export const NEEDED = [
  ...PYTEST,
  ...[
    'freezegun==1.5.5',
    'python-dateutil==2.9.0.post0',
    'six==1.17.0',
    'pytest-mock==3.17.0',
    'pytest-asyncio==1.3.0',
  ],
  ...['pydantic==2.14.4', 'pydantic-core==2.50.5', 'annotated-types==0.8.0', 'python-dotenv==1.2.5'],
  ...['typing-extensions==4.16.0', 'typing-inspection==0.4.5'],
];

export const lacksCPython = () => Boolean(spawnSync('micromamba', ['--version']).error);

/** The folder of the programs of conda-forge's CPython 3.14. */
function cpython() {
  const prefix = resolve('.cache/python314');
  if (!existsSync(join(prefix, 'bin/python')))
    execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', 'python=3.14']);
  return join(prefix, 'bin');
}

/** Unpacks each suite's source archive into a folder of its name. */
export function unpackSuites(root) {
  for (const { spec } of SUITES) {
    const folder = join(root, nameOf(spec));
    mkdirSync(folder, { recursive: true });
    execFileSync('tar', ['xz', '--strip-components=1'], {
      cwd: folder,
      input: publishedSources([spec])[0].bytes,
    });
  }
}

export const nameOf = (spec) => spec.split('==')[0];

/** Runs every suite, each after a line with its name. */
export const SCRIPT = SUITES.map(
  ({ spec, args = '' }) =>
    `echo "@@ ${nameOf(spec)}"; (cd ${nameOf(spec)} && python -m pytest -q -o addopts= --tb=short -rfEs ${args} 2>&1)`,
).join('\n');

export const outputsIn = (printed) =>
  Object.fromEntries(
    printed
      .split(/^@@ /m)
      .slice(1)
      .map((part) => [part.match(/.*/)[0], part]),
  );

/** What the suites print natively. That is found out only once. */
export function nativeOutputs() {
  const folder = resolve(
    '.cache/python-suites',
    sha256(SCRIPT + NEEDED + SUITES.map(({ spec }) => spec)).slice(0, 12),
  );
  const record = join(folder, 'printed.txt');
  if (!existsSync(record)) {
    rmSync(folder, { recursive: true, force: true });
    unpackSuites(folder);
    // Or pytest would look above the folder for its settings.
    writeFileSync(join(folder, 'pytest.ini'), '');
    execFileSync(join(cpython(), 'python'), ['-m', 'venv', join(folder, '.venv')]);
    execFileSync(join(folder, '.venv/bin/pip'), [
      'install',
      '-q',
      ...NEEDED,
      ...SUITES.map(({ spec }) => spec),
    ]);
    // The test runner forces colour, which changes what argparse prints.
    const { FORCE_COLOR, ...env } = process.env;
    writeFileSync(
      record,
      spawnSync('bash', ['-c', `. .venv/bin/activate\n${SCRIPT}`], { cwd: folder, env }).stdout,
    );
  }
  return outputsIn(readFileSync(record, 'utf8'));
}
