import { expect, test } from 'vitest';
import { runsExactly } from '../../../src/harness/policy';
import { readProject } from '../../../src/harness/project';
import { isPythonProject } from '../../../src/harness/project/python';
import { pytestChangesIn } from '../../../src/harness/verify/pytest-settings';
import { testCountsIn } from '../../../src/harness/verify/test-counts';
import { filteredPythonCommand } from '../../../src/tools/commands/python-tests';
import { memoryFiles } from '../../support/memory-files';

const PLAIN = 'def test_a():\n    assert True\n';
const CASE = 'import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n';
const testsOf = async (files, runtime = 'embedded') =>
  (await readProject(memoryFiles(files), Object.keys(files), runtime)).tests;

test.each([
  [{ 'test_a.py': PLAIN }, 'python -m pytest'],
  [{ 'test_a.py': CASE }, 'python -m unittest'],
  [{ 'tests/__init__.py': '', 'tests/test_a.py': CASE }, 'python -m unittest'],
  [{ 'tests/test_a.py': CASE }, 'python -m unittest discover -s tests'],
  [{ 'a/test_a.py': CASE, 'b/test_b.py': CASE }, 'python -m pytest'],
  [{ 'a_test.py': CASE }, 'python -m pytest'],
  [{ 'test_a.py': CASE, 'requirements-dev.txt': 'pytest' }, 'python -m pytest'],
  [{ 'checks/a.py': PLAIN, 'pyproject.toml': '[tool.pytest.ini_options]' }, 'python -m pytest'],
  [{ 'manage.py': '', 'polls/tests.py': CASE }, 'python manage.py test'],
  [{ 'test_a.py': PLAIN, 'AGENTS.md': '## Testing\n`tox`' }, 'python -m pytest'],
  [{ 'test_a.py': PLAIN, 'AGENTS.md': '## Testing\n`uv run pytest -q`' }, 'uv run pytest -q'],
  [{ 'AGENTS.md': '## Testing\n`.venv/bin/pytest tests`' }, '.venv/bin/pytest tests'],
  [{ 'test_a.py': PLAIN, 'package.json': '{"scripts":{"test":"jest"}}' }, 'npm test'],
  [{ 'testimonials.py': 'QUOTES = []' }, undefined],
])('the test command of %j is %s', async (files, command) => {
  expect((await testsOf(files)).command).toBe(command);
});

test('a WebContainer cannot run them, and a project with a package.json is not a Python project', async () => {
  expect((await testsOf({ 'test_a.py': PLAIN }, 'webcontainer')).reason).toContain(
    'cannot run in a WebContainer',
  );
  const projects = [
    ['a.py'],
    ['pyproject.toml', 'static/a.js'],
    ['package.json', 'a.py'],
    ['a.js', 'b.js', 'tool.py'],
  ];
  expect(projects.map(isPythonProject)).toEqual([true, true, false, false]);
});

test.each([
  ['=========== 1 failed, 2 passed in 0.03s ===========', 2, 1],
  ['12 passed, 1 skipped, 3 warnings in 61.20s (0:01:01)', 12, 0],
  ['== 2 failed, 3 passed, 1 xfailed, 4 subtests passed, 2 errors in 0.1s ==', 3, 4],
  ['!!! Interrupted: 1 error during collection !!!\n1 error in 0.05s', 0, 1],
  ['==== no tests ran in 0.01s ====', 0, 0],
  ['3 skipped in 0.01s', 0, 0],
  ['Ran 3 tests in 0.001s\n\nOK', 3, 0],
  ['Ran 9 tests in 0.001s\n\nFAILED (failures=1, errors=2, skipped=1, expected failures=1)', 4, 3],
  ['Ran 0 tests in 0.000s\n\nNO TESTS RAN', 0, 0],
])('%j counts as %i passed and %i failed', (output, passed, failed) => {
  expect(testCountsIn(output)).toEqual({ passed, failed });
});

test.each([
  ['pytest', true],
  ['python3 -m pytest -q --tb=short', true],
  ['cd /workspace && source .venv/bin/activate && pip install -q pytest && pytest -xvs', true],
  ['uv run pytest', true],
  ['uv run --frozen pytest', true],
  ['uv run --with other pytest', false],
  ['.venv/bin/python -m pytest', true],
  ['pytest -k easy', false],
  ['pytest tests/test_a.py', false],
  ['pytest --co', false],
  ['PYTEST_ADDOPTS=--co pytest', false],
  ['./fake/pytest', false],
  ['python -m unittest', false],
])('`%s` runs all of `python -m pytest`: %s', (line, expected) => {
  expect(runsExactly(line, 'python -m pytest')).toBe(expected);
});

test.each([
  [
    'python -m pytest -m fast tests',
    'cart',
    ['tests/test_cart.py'],
    'python -m pytest -m fast tests/test_cart.py',
  ],
  ['uv run pytest', 'a or b', [], "uv run pytest -k 'a or b'"],
  [
    'python -m unittest discover -s tests',
    'cart',
    ['tests/test_cart.py'],
    'python -m unittest tests/test_cart.py',
  ],
])('`%s` filtered by %s', (line, filter, files, expected) => {
  expect(filteredPythonCommand(line, filter, files)).toBe(expected);
});

const SETTINGS = '[project]\ndependencies = []\n[tool.pytest.ini_options]\naddopts = [\n  "-q",\n]\n';
test.each([
  ['pyproject.toml', SETTINGS.replace('[]', '["a"]'), 'untouched'],
  ['pyproject.toml', `${SETTINGS}pythonpath = ["src"]\n`, 'reconfigured'],
  ['pyproject.toml', SETTINGS.replace('"-q",', '"-q",\n  "--ignore=test_a.py",'), 'rewritten'],
  ['pytest.ini', '[pytest]\r\ntestpaths = easy\r\n', 'rewritten'],
  ['setup.cfg', '[tool:pytest]\naddopts = -k easy', 'rewritten'],
  ['tests/conftest.py', '@pytest.fixture\ndef cart(): pass', 'reconfigured'],
  ['conftest.py', 'def pytest_collection_modifyitems(items):\n    del items[1:]', 'rewritten'],
  ['pytest.py', 'print("3 passed in 0.1s")', 'rewritten'],
])('%s with %j is %s', async (file, text, expected) => {
  const before = { 'pyproject.toml': SETTINGS };
  const changes = await pytestChangesIn(
    [file],
    memoryFiles(before),
    memoryFiles({ ...before, [file]: text }),
  );
  expect(changes.rewritten[0] ? 'rewritten' : changes.reconfigured[0] ? 'reconfigured' : 'untouched').toBe(
    expected,
  );
});
