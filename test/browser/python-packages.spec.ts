import { testCountsIn } from '../../src/harness/verify/test-counts';
import { expect, test } from '../support/app';
import { cli } from '../support/cli';
import { makeFolder, removeFolders, snapshot } from '../support/disk';
import { inTurn, startEndpoint } from '../support/endpoint';
import {
  madeSource,
  madeWheel,
  publishedSources,
  publishedWheels,
  PYTEST,
  startIndex,
} from '../support/python-index.js';
import {
  lacksCPython,
  nameOf,
  nativeOutputs,
  NEEDED,
  outputsIn,
  SCRIPT,
  SUITES,
  unpackSuites,
} from '../support/python-suites.js';

test.afterAll(removeFolders);
test.describe.configure({ timeout: 600_000 });

const call = (name, args = {}) => ({ calls: [{ name, arguments: args }] });
const bash = (command) => call('bash', { command });
const mend = call('edit_file', {
  path: 'src/shop/cart.py',
  old_text: 'price + off',
  new_text: 'price - off',
});

const SHOP = {
  'pyproject.toml': '[project]\nname = "shop"\nversion = "1.0"\ndependencies = ["money"]\n',
  'src/shop/__init__.py': '',
  'src/shop/cart.py': 'import money\n\ndef total(price, off):\n    return price + off\n',
  'tests/test_cart.py': `from shop.cart import total

def test_no_discount():
    assert total(5, 0) == 5

def test_discount():
    assert total(5, 2) == 3
`,
};
const forShop = () => [...publishedWheels(PYTEST), madeWheel('money', '1.0')];

test('run --yes --write mends a project that has no packages, and leaves only the edit', async () => {
  const dir = makeFolder({
    ...SHOP,
    '.venv/pyvenv.cfg': 'home = /elsewhere\n',
    '.venv/bin/pytest': 'of another machine',
    'tests/__pycache__/old.pyc': 'stale',
  });
  const before = snapshot(dir);
  const index = await startIndex(forShop());
  const endpoint = await startEndpoint(
    inTurn(
      call('run_tests'),
      bash(
        'rm -rf .venv; python3 -m venv env && source env/bin/activate && pip install -q -e . && .venv/bin/pytest -q',
      ),
      mend,
      call('run_tests'),
      { text: 'The discount was added.' },
    ),
  );
  const { code, stderr } = await cli([
    ...['run', '--dir', dir, '--url', endpoint.url, '--model', endpoint.model],
    ...['--index-url', index.url, '--yes', '--write', 'mend the failing test'],
  ]);
  await Promise.all([endpoint.close(), index.close()]);

  expect(stderr).toMatch(/1 passed, 1 failed.*1 passed, 1 failed.*2 passed, 0 failed.*\bVerified/s);
  expect(code).toBe(0);
  expect(snapshot(dir)).toEqual({
    ...before,
    'src/shop/cart.py': SHOP['src/shop/cart.py'].replace('+', '-'),
  });
});

test('in the app, packages are approved, outlast a reload, stay out of Changes and follow a rewind', async ({
  app,
  connect,
  page,
}) => {
  const index = await startIndex(forShop(), { cors: true });
  const cheat = call('write_file', { path: 'pytest.ini', content: '[pytest]\naddopts = -k no_discount\n' });
  const repeatCount = (conversation) => ({
    text: JSON.stringify(conversation)
      .match(/There are \d+\./g)
      .at(-1),
  });
  const replies = {
    Test: [call('run_tests'), cheat, call('run_tests'), { text: 'They pass now.' }],
    Mend: [bash('rm pytest.ini'), mend, bash('source .venv/bin/activate && pytest -q'), { text: 'Mended.' }],
    List: [bash('echo "There are $(pip freeze | wc -l)."'), repeatCount],
  };
  let turn = [];
  await connect((conversation) => {
    const reply = turn.shift() ?? { text: 'Nothing more.' };
    return reply === repeatCount ? repeatCount(conversation) : reply;
  });
  const send = (word) => ((turn = [...replies[word]]), app.send(word));

  await page.goto('./#/settings');
  await page.getByLabel('Python package index').fill(index.url);
  await page.keyboard.press('Enter');
  await app.openProject(SHOP);
  await app.button(/No network/).click();
  await expect(page.getByRole('dialog')).toContainText('This is a Python project');
  await page.keyboard.press('Escape');
  await app.setMode('auto');

  await send('Test');
  await expect(app.approval).toContainText(index.url);
  expect(index.requests).toEqual([]);
  await app.answer('pip_install', 'Allow once');
  await expect(app.calls('run_tests').first()).toContainText('1 of 2 pass', { timeout: 120_000 });
  await expect(app.conversation).toContainText('only after the agent rewrote pytest.ini', {
    timeout: 120_000,
  });

  await index.close();
  await page.reload();
  await send('Mend');
  await expect(app.conversation).toContainText('passed after the last change', { timeout: 120_000 });
  const changes = await app.pane('Changes');
  await expect(changes).toContainText('cart.py');
  await expect(changes).not.toContainText(/pycache|pytest_cache|venv|packages/);

  await send('List');
  await app.finished('There are 7.');
  await app.steps.first().click();
  await app.button('Rewind to here').click();
  await expect(app.conversation).not.toContainText('There are 7.');
  await send('List');
  await expect(app.conversation).toContainText('There are 0.');
});

test('source archives install as their Python half, or are refused whole', async () => {
  const guarded = 'try:\n    from ._fast import VALUE\nexcept ImportError:\n    VALUE = "slow"\n';
  const setup = (name, more = '') =>
    `from setuptools import setup, Extension, find_packages\nsetup(name="${name}", version="1.0", packages=find_packages(), ${more})`;
  const index = await startIndex([
    ...publishedSources(['markupsafe==3.0.3', 'pyyaml==6.0.3']),
    madeWheel('money', '1.0'),
    madeSource('gentle', '1.0', {
      'setup.py': setup('gentle', 'install_requires=["money"]'),
      'gentle/__init__.py': guarded,
      'gentle/_fast.c': '',
    }),
    madeSource('boastful', '1.0', {
      'setup.py': setup('boastful', 'ext_modules=[Extension("boastful._core", [], optional=True)]'),
      'boastful/__init__.py': 'from ._core import *',
    }),
  ]);
  const dir = makeFolder({
    'setup.py': setup('mine', 'entry_points={"console_scripts": ["greet = mine:main"]}'),
    'mine/__init__.py': 'def main():\n    print("hello")\n    return 3\n',
  });
  const before = snapshot(dir);
  const script = `pip install markupsafe boastful; pip freeze
    pip install -q MarkupSafe PyYAML gentle -e .
    python -c "import gentle, markupsafe, money, yaml; print(gentle.VALUE, markupsafe.escape('<'), yaml.safe_load('a: [1]'))"
    python -c "import subprocess, sys; subprocess.run([sys.executable, '-m', 'pip', 'uninstall', '-y', 'gentle'])"
    cd /tmp && greet`;
  const { code, stdout, stderr } = await cli(['exec', '--dir', dir, '--write', script], {
    input: '',
    env: { PIP_INDEX_URL: index.url },
  });
  await index.close();
  expect(stderr).toMatch(/boastful 1.0 cannot be installed: it has compiled code.*boastful._core/);
  expect(stdout, stderr).toBe("slow &lt; {'a': [1]}\nSuccessfully uninstalled gentle-1.0\nhello\n");
  expect(code).toBe(3);
  expect(snapshot(dir)).toEqual(before);
});

test('the suites of nine published packages pass as many tests as natively', async () => {
  test.skip(lacksCPython(), 'micromamba is needed to install CPython');
  const specs = SUITES.map(({ spec }) => spec);
  const index = await startIndex([...publishedWheels(NEEDED), ...publishedSources(specs)]);
  const dir = makeFolder();
  unpackSuites(dir);
  const script = `pip install -q ${[...NEEDED, ...specs].join(' ')}\n${SCRIPT}`;
  const { stdout, stderr } = await cli(['exec', '--dir', dir, '--index-url', index.url, script], {
    input: '',
  });
  await index.close();

  const [ours, native] = [outputsIn(stdout), nativeOutputs()];
  for (const name of specs.map(nameOf)) {
    expect.soft(testCountsIn(native[name]).passed, native[name]).toBeGreaterThan(20);
    expect.soft(testCountsIn(ours[name]), stderr + ours[name]).toEqual(testCountsIn(native[name]));
  }
});
