import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SITE_PACKAGES } from '../../../common/python-paths.ts';
import { withRequirements } from '../../../runtime/programs/pip/edit-pyproject.ts';
import { markerHolds } from '../../../runtime/programs/pip/markers.ts';
import { linesOfPoetry, parsePyproject } from '../../../runtime/programs/pip/pyproject.ts';
import { parseRequirement } from '../../../runtime/programs/pip/requirement.ts';
import { Failure } from '../../../runtime/shell/errors.ts';
import { approvedPackages } from '../../../src/packages/package-source.ts';
import { createPythonFetcher } from '../../../src/packages/python-index.ts';
import { madeSource, madeWheel, sha256, startIndex, WASM } from '../../support/python-index.js';
import { memoryShell } from '../shell/memory-runtime.ts';
import { memoryCache } from './memory-cache.ts';

const NATIVE = 'cp314-cp314-manylinux_2_28_x86_64';
const FOR_WASM = `cp314-cp314-${WASM}`;

const PUBLISHED = [
  madeWheel('leaf', '1.0'),
  madeWheel('leaf', '2.0'),
  madeWheel('leaf', '2.1', { yanked: 'broken' }),
  madeWheel('leaf', '2.2', { 'requires-python': '<3.12' }),
  madeWheel('leaf', '3.0rc1'),
  madeWheel('Old-Friend', '1.0', { requires: ['leaf<2'] }),
  madeWheel('app', '1.0', { requires: ['leaf'] }),
  madeWheel('app', '2.0', {
    requires: ['leaf (>=2)', 'absent; sys_platform == "win32"', 'tool; extra == "cli"'],
    extras: ['cli'],
  }),
  madeWheel('tool', '1.0', { scripts: 'tool = tool.cli:main' }),
  madeWheel('compiled', '1.0', { tag: NATIVE }),
  madeWheel('needs-compiled', '0.1'),
  madeWheel('needs-compiled', '1.0', { requires: ['leaf', 'compiled'] }),
];

async function shellWith(files = {}, published = PUBLISHED, options = {}) {
  const index = await startIndex(published);
  onTestFinished(index.close);
  const cache = memoryCache();
  const host = () => ({ fetchPackage: createPythonFetcher({ indexUrl: index.url, cache, ...options }) });
  const shell = await memoryShell(files);
  const sh = (command) => shell(command, host());
  async function ok(command) {
    const { stdout, stderr, exit } = await sh(command);
    expect(exit, stderr).toBe(0);
    return stdout;
  }
  const after = async (command) => (await ok(`{ ${command}; } >/dev/null && pip freeze`)).trim().split('\n');
  async function refused(command) {
    const { stderr, exit } = await sh(command);
    expect(exit, stderr).not.toBe(0);
    expect(await ok('pip freeze; ls /tmp')).toBe('');
    return stderr;
  }
  return { sh, ok, after, refused, index };
}

describe('choosing versions', () => {
  test.each([
    ['pip install leaf', ['leaf==2.0']],
    ['pip3 install -q --user --break-system-packages --no-cache-dir "LEAF<2"', ['leaf==1.0']],
    ['python3 -m pip install --upgrade pip leaf==2.1', ['leaf==2.1']],
    ['pip install --pre leaf', ['leaf==3.0rc1']],
    ['pip install app', ['app==2.0', 'leaf==2.0']],
    ['uv pip install "app[cli]"', ['app==2.0', 'leaf==2.0', 'tool==1.0']],
    ['pip install app old_friend', ['app==1.0', 'leaf==1.0', 'Old-Friend==1.0']],
    ['pip install leaf old.friend', ['leaf==1.0', 'Old-Friend==1.0']],
    ['pip install --no-deps app', ['app==2.0']],
    ['pip install leaf==1.0; pip install leaf', ['leaf==1.0']],
    ['pip install leaf==1.0; pip install -U leaf', ['leaf==2.0']],
    ['pip install leaf==1.0; pip install app', ['app==2.0', 'leaf==2.0']],
    ['pip install app; pip uninstall -y app', ['leaf==2.0']],
    ['echo "leaf<2" > c.txt; pip install -c c.txt app', ['app==1.0', 'leaf==1.0']],
  ])('%s', async (command, installed) => {
    expect(await (await shellWith()).after(command)).toEqual(installed);
  });

  test('a WebAssembly wheel is preferred, even if it takes an older release of what needs it', async () => {
    const { after } = await shellWith({}, [
      madeWheel('core', '1.0', { tag: FOR_WASM }),
      madeWheel('core', '2.0', { tag: NATIVE }),
      madeWheel('model', '1.0', { requires: ['core==1.0'] }),
      madeWheel('model', '2.0', { requires: ['core==2.0'] }),
    ]);
    expect(await after('pip install model')).toEqual(['core==1.0', 'model==1.0']);
  });

  test("Pyodide's distribution is a second source", async () => {
    const wheel = madeWheel('compiled', '0.9', { tag: FOR_WASM });
    const packages = { Compiled: { file_name: wheel.filename, sha256: sha256(wheel.bytes) } };
    const lock = { filename: 'pyodide-lock.json', bytes: Buffer.from(JSON.stringify({ packages })) };
    const distribution = await startIndex([wheel, lock]);
    onTestFinished(distribution.close);
    const { after } = await shellWith({}, PUBLISHED, {
      pyodideUrl: distribution.url.replace('simple', 'files'),
    });
    expect(await after('pip install needs-compiled')).toEqual([
      'compiled==0.9',
      'leaf==2.0',
      'needs-compiled==1.0',
    ]);
  });
});

describe('refusals name their cause and install nothing', () => {
  const published = [
    ...PUBLISHED,
    madeWheel('forged', '1.0', { hashes: { sha256: '0'.repeat(64) } }),
    madeWheel('unhashed', '1.0', { hashes: {} }),
    madeWheel('climber', '1.0', { files: { '../../../../../../workspace/x.py': '' } }),
    madeWheel('by-url', '1.0', { requires: ['leaf @ http://127.0.0.1:1/leaf.whl'] }),
    { ...madeWheel('leaf', '1.0'), filename: 'impostor-1.0-py3-none-any.whl' },
    madeSource('rusty', '1.0', {
      'pyproject.toml': '[build-system]\nbuild-backend = "maturin"',
      'rusty/__init__.py': '',
    }),
    madeSource('cee', '1.0', {
      'setup.py': 'setup(ext_modules=[])',
      'cee/__init__.py': '',
      'cee/core.c': '',
    }),
  ];
  test.each([
    ['pip install leaf nowhere', /nowhere cannot be installed: the index at .* has no such package/],
    ['pip install leaf==9', /no such version .* 3.0rc1, 2.1, 2.0, 1.0/],
    [
      'pip install needs-compiled',
      /compiled \(for needs-compiled 1.0\) cannot be installed: it has compiled code/,
    ],
    ['pip install leaf rusty', /rusty cannot be installed: it has compiled code/],
    ['pip install leaf cee', /cee cannot be installed: it has compiled code/],
    ['pip install app==2.0 old-friend', /leaf.*for app 2.0.* and leaf<2 \(for Old-Friend 1.0\)/],
    ['pip install leaf forged', /forged-1.0-py3-none-any.whl failed its hash check/],
    ['pip install unhashed', /no SHA-256 hash/],
    ['pip install climber', /climber .* leads outside/],
    ['pip install impostor', /holds leaf 1.0/],
    ['pip install by-url', /never from a URL/],
    ['pip install leaf=1.0', /Invalid requirement: 'leaf=1.0'/],
    ['pip install -r absent.txt', /Could not open requirements file absent.txt/],
    ['pip install -e .', /neither 'setup.py' nor 'pyproject.toml'/],
    ['echo "[project" > pyproject.toml; pip install .', /pyproject.toml is not valid TOML/],
    [`echo "leaf==2.0 --hash=sha256:abc" > r.txt; pip install -r r.txt`, /hashes that are required/],
  ])('%s', async (command, message) => {
    expect(await (await shellWith({}, published)).refused(command)).toMatch(message);
  });

  test.each([
    'pip install URL/files/leaf-1.0-py3-none-any.whl',
    'pip install "leaf @ URL/leaf.whl"',
    'pip install -e git+URL/leaf.git',
    'pip install -r URL/requirements.txt',
    'pip install -i URL leaf',
    'pip install --extra-index-url=URL leaf',
    'pip install --find-links URL leaf',
    'PIP_INDEX_URL=URL pip install leaf',
    'uv pip install --index-url URL leaf',
    'printf "leaf\\n--index-url URL\\n" > r.txt; pip install -r r.txt',
  ])('%s asks no server', async (command) => {
    const { refused, index } = await shellWith();
    expect(await refused(command.replace('URL ', `${index.url} `).replace(/(?<!_)URL/, index.url))).toMatch(
      /refused/,
    );
    expect(index.requests).toEqual([]);
  });
});

describe('the harness', () => {
  test('fetches only files that the index lists, and takes no name that leads elsewhere', async () => {
    const { index } = await shellWith();
    const fetchPackage = createPythonFetcher({ indexUrl: index.url, cache: memoryCache() });
    await expect(fetchPackage({ kind: 'python-listing', name: '../files' })).rejects.toThrow('not a valid');
    await expect(
      fetchPackage({ kind: 'python-file', name: 'leaf', filename: 'tool-1.0-py3-none-any.whl' }),
    ).rejects.toThrow('lists no');
    expect(index.requests).toEqual(['/simple/leaf/']);
  });

  test('asks once for a command, and a denial sends nothing', async () => {
    const { index } = await shellWith();
    const asked = [];
    const store = { readPackage: async () => undefined, writePackage: async () => {} };
    const authorize = async (action) => (asked.push(action), 'The user said no.');
    const fetchPackage = approvedPackages(store, { indexUrl: index.url, pyodideUrl: '' }, { authorize });
    await expect(fetchPackage({ kind: 'python-listing', name: 'a', cachedOnly: true })).rejects.toThrow(
      'said no',
    );
    const { stderr } = await (await memoryShell({}, { fetchPackage }))('pip install app tool');
    expect(stderr).toContain('The user said no.');
    expect(asked).toMatchObject([
      { tool: 'pip_install', effect: 'external', summary: expect.stringContaining(index.url) },
    ]);
    expect(index.requests).toEqual([]);
  });

  test('is not asked for what is installed, and installs again offline', async () => {
    const { ok, after, index } = await shellWith();
    await ok('pip install app');
    index.requests.length = 0;
    expect(await ok('pip install app')).toContain('Requirement already satisfied: app');
    expect(index.requests).toEqual([]);
    await index.close();
    expect(await after('pip uninstall -y app leaf; pip install app')).toEqual(['app==2.0', 'leaf==2.0']);
  });
});

test('list, show, check and uninstall agree about what is there', async () => {
  const { ok, sh } = await shellWith();
  expect(await ok('pip install "app[cli]"')).toBe('Successfully installed app-2.0 leaf-2.0 tool-1.0\n');
  expect(await ok('pip list')).toMatch(/^Package Version\n------- -------\napp {5}2.0\nleaf {4}2.0\npip /);
  expect(await ok('pip show leaf')).toMatch(/^Name: leaf\nVersion: 2.0\n.*Required-by: app\n$/s);
  expect(await ok('cat $(which tool)')).toContain('from tool.cli import main');
  expect((await sh('pip install old-friend')).stderr).toContain(
    'app 2.0 has requirement leaf (>=2), but you have leaf 1.0',
  );
  expect((await sh('pip check')).exit).toBe(1);
  await ok('pip freeze > all.txt; pip uninstall -y -r all.txt');
  expect(await ok(`ls ${SITE_PACKAGES}`)).toBe('');
  expect([(await sh('pip show leaf')).exit, (await sh('which tool')).exit]).toEqual([1, 1]);
});

test('a requirements file is read as Windows saves it, with the files that it names', async () => {
  const text = `\ufeff# mine\r\n-r more/base.txt\r\nabsent ; python_version < "3.9"\r\nLeaf==1.0 \\\r\n  --hash=sha256:${sha256(PUBLISHED[0].bytes)}  # old\r\n`;
  const { after } = await shellWith({
    'r.txt': Buffer.from(text, 'utf16le'),
    'more/base.txt': '-r other.txt\n-r ../r.txt',
    'more/other.txt': 'tool',
  });
  expect(await after('pip install -r r.txt')).toEqual(['leaf==1.0', 'tool==1.0']);
});

describe('a project', () => {
  const PROJECT = {
    'pyproject.toml': `[project]
name = "My.Shop"
dynamic = ["version"]
dependencies = ["leaf<2"]  # for now
[project.optional-dependencies]
dev = ["my-shop[cli]"]
cli = ["tool"]
[project.scripts]
shop = "shop:main"
[dependency-groups]
dev = ["compiled", { include-group = "lint" }]
lint = ["old-friend"]
`,
    'src/shop/__init__.py': '__version__ = "0.3"',
    'tests/test_shop.py': '',
  };

  test('installs as editable, with its extras and commands, and gets no new files', async () => {
    const { ok, after } = await shellWith(PROJECT);
    expect(await after('pip install -e ".[dev]"')).toEqual(['leaf==1.0', '-e .', 'tool==1.0']);
    expect(await ok(`cat ${SITE_PACKAGES}/*.pth; pip show my-shop | sed -n 2p; ls -A`)).toBe(
      '/workspace/src\nVersion: 0.3\npyproject.toml\nsrc\ntests\n',
    );
    await ok('which shop');
  });

  test('installs as a copy', async () => {
    const { ok } = await shellWith(PROJECT);
    expect(await ok(`pip install -q . --no-deps; ls ${SITE_PACKAGES}`)).toBe('my_shop-0.3.dist-info\nshop\n');
  });

  test('gets what its tests need, but for what cannot run here', async () => {
    const requirements = 'nowhere\n-e git+http://127.0.0.1:1/a.git\napp';
    const { sh, ok, index } = await shellWith({ ...PROJECT, 'requirements.txt': requirements });
    const { stderr } = await sh('pip install --for-tests');
    expect(stderr).toMatch(
      /a.git was refused.*Going on without compiled.*Going on without nowhere.*Installed .*app-1.0 leaf-1.0 tool-1.0/s,
    );
    index.requests.length = 0;
    expect(await ok('pip install --for-tests 2>&1')).toMatch(/without compiled, nowhere, as before[^\n]*\n$/);
    expect(index.requests).toEqual([]);
    expect(await ok('pip uninstall -q app; pip install --for-tests 2>&1')).toContain('Installed app');
  });

  const named = (name, more = '') => `[project]\nname = "${name}"\nversion = "9"\n${more}`;
  const LEAF = { 'libs/leaf/pyproject.toml': named('leaf', 'dependencies = ["tool"]'), 'libs/README.md': '' };
  test.each([
    ['uv sync', named('a', 'dependencies = ["leaf"]\n[tool.uv.workspace]\nmembers = ["libs/*"]')],
    [
      'pip install --for-tests',
      named('a', 'dependencies = ["leaf"]\n[tool.uv.sources]\nleaf = { path = "libs/leaf" }'),
    ],
    [
      'poetry install',
      '[tool.poetry]\nname = "a"\n[tool.poetry.dependencies]\nleaf = { path = "libs/leaf" }',
    ],
  ])("%s takes the project's own leaf, and not the index's", async (command, pyproject) => {
    const { after } = await shellWith({ ...LEAF, 'pyproject.toml': pyproject });
    expect(await after(command)).toEqual(['-e .', '-e ./libs/leaf', 'tool==1.0']);
  });

  test('gets nothing from the index in place of what it takes from git', async () => {
    const sources = '[tool.uv.sources]\nleaf = { git = "http://127.0.0.1:1/leaf" }';
    const { refused, after } = await shellWith({
      'pyproject.toml': named('a', `dependencies = ["Leaf>1", "tool"]\n${sources}`),
    });
    expect(await refused('uv sync')).toContain('never from a URL');
    expect(await after('pip install --for-tests')).toEqual(['-e .', 'tool==1.0']);
  });

  test('gets some version of its test runner, if the one that it names cannot be had', async () => {
    const { after } = await shellWith({ 'requirements.txt': 'leaf==0.1' });
    expect(await after('pip install --for-tests leaf')).toEqual(['leaf==2.0']);
  });

  test("gets a Pipfile's packages for its tests, and time zones with Django", async () => {
    const Pipfile = '[packages]\ndjango = "*"\n[dev-packages]\nleaf = { version = "<2" }';
    const { after } = await shellWith({ Pipfile }, [
      ...PUBLISHED,
      madeWheel('Django', '6'),
      madeWheel('tzdata', '1'),
    ]);
    expect(await after('pip install --for-tests')).toEqual(['Django==6', 'leaf==1.0', 'tzdata==1']);
  });

  test('uv syncs, follows the lockfile, runs, adds and removes', async () => {
    const { ok, after } = await shellWith({
      ...PROJECT,
      'uv.lock': '[[package]]\nname = "app"\nversion = "1.0"',
    });
    expect(await after('uv sync')).toEqual(['leaf==1.0', '-e .', 'Old-Friend==1.0']);
    expect(await ok('cd tests; uv run --extra cli echo -i hello; which tool')).toMatch(
      /^-i hello\n.*tool\n$/,
    );
    await ok('uv add app && uv remove leaf');
    expect(parsePyproject(await ok('cat pyproject.toml')).project.dependencies).toEqual(['app>=1.0']);
  });

  test("Poetry's ranges become requirements", () => {
    const list = {
      python: '^3.9',
      a: '^1.2.3',
      b: '^0.4',
      c: '~1.2',
      d: '*',
      e: '1.0',
      f: { version: '>=1, <2', extras: ['x'] },
      g: { version: '1', optional: true },
    };
    expect(linesOfPoetry(list)).toEqual([
      'a>=1.2.3,<2',
      'b>=0.4,<0.5',
      'c>=1.2,<1.3',
      'd',
      'e==1.0',
      'f[x]>=1,<2',
    ]);
  });

  test.each([
    '[project]\nname = "a"\n',
    '[project]\r\ndependencies = [\r\n  "x[y]", # why\r\n  \'leaf<2\'  # last\r\n]\r\n\r\n[tool.b]\r\ndependencies = []\r\n',
    '[project]\ndependencies = ["leaf", "x[y]" # it\'s last\n]',
    '',
  ])('a requirement is put into %j', (text) => {
    const { project } = parsePyproject(
      withRequirements(text, ['project', 'dependencies'], ['leaf'], ['leaf>=2']),
    );
    expect(project.dependencies).toEqual([...(text.includes('x[y]') ? ['x[y]'] : []), 'leaf>=2']);
  });
});

test('a source archive of plain Python installs without its tests', async () => {
  const files = {
    'pyproject.toml': '[project]\nname = "plain"\ndependencies = ["leaf"]',
    'plain/a.py': '',
    'tests/test_a.py': '',
  };
  const { ok } = await shellWith({}, [...PUBLISHED, madeSource('plain', '1.0', files)]);
  expect(await ok(`pip install -q plain; cd ${SITE_PACKAGES}; ls -d */*.py`)).toBe(
    'leaf/__init__.py\nplain/a.py\n',
  );
});

test('a virtual environment activates, and one that is missing is made when it is named', async () => {
  const { ok, sh } = await shellWith({ 'src/a.py': '' });
  expect(
    await ok(
      'python3 -m venv box && . box/bin/activate && pip install -q tool; echo $VIRTUAL_ENV; which tool; deactivate; which pip',
    ),
  ).toBe('/workspace/box\n/workspace/box/bin/tool\n/usr/bin/pip\n');
  expect(await ok('.venv/bin/pip freeze; source venv/bin/activate; which pip')).toBe(
    'tool==1.0\n/workspace/venv/bin/pip\n',
  );
  expect((await sh('python -m venv src')).stderr).toContain('holds other files');
});

test.each([
  ['python_version >= "3.9" and python_version < "4"', true],
  ['python_version < "3.9" or (os_name == "nt" and extra == "a")', false],
  ['"win" not in sys_platform', true],
  ["extra == 'My_Extra'", true],
  ['python_full_version ~= "3.14.0"', true],
])('the marker %s is %s', (marker, holds) => {
  expect(markerHolds(marker, 'my-extra')).toBe(holds);
});

test('any line is a requirement or a clear error', () => {
  const pieces = fc.constantFrom(
    'a',
    '[',
    ']',
    '>=',
    '==',
    '1.0',
    '*',
    ',',
    ';',
    ' ',
    '(',
    ')',
    '"3"',
    'python_version',
    ' and ',
    '@',
    'constructor',
    'in',
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 10 }), (parts) => {
      try {
        expect(parseRequirement(parts.join(''))?.name ?? 'a').toMatch(/^[a-z\d-]+$/);
      } catch (error) {
        expect(error).toBeInstanceOf(Failure);
      }
    }),
    { seed: 15, numRuns: 500 },
  );
});
