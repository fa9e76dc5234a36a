import path from 'path-browserify';
import { mapFew } from '../../../common/pace';
import { quote } from '../../../common/shell-quote';
import type { SandboxFiles } from '../../sandbox/sandbox';
import { readText } from './text';

/** Enough of them to tell which runner a project's tests are written for. */
const MAX_READ_TESTS = 20;

const TEST_FILE = /(^|\/)(test_?[^/]*|[^/]*_test)\.py$/;
const PROJECT_FILE =
  /^(pyproject\.toml|setup\.(py|cfg)|requirements[\w-]*\.txt|pipfile|tox\.ini|\.?pytest\.(ini|toml)|manage\.py)$/i;

/** Whether this file has a say in how Python's tests are run. */
export const bearsOnPythonTests = (file: string): boolean =>
  TEST_FILE.test(file) || PROJECT_FILE.test(file) || path.basename(file) === 'conftest.py';

/** One with a package.json at its root is a JavaScript project, whatever else it has. */
export function isPythonProject(paths: string[]): boolean {
  if (paths.includes('package.json')) return false;
  const count = (kind: RegExp): number => paths.filter((file) => kind.test(file)).length;
  return count(PROJECT_FILE) > 0 || count(/\.py$/) > count(/\.[cm]?[jt]sx?$/);
}

/** pytest, unless the tests are all unittest's and the project never mentions it. Those need no download. */
export async function findPythonTests(
  files: SandboxFiles,
  paths: string[],
): Promise<{ command: string; source: string } | undefined> {
  const tests = paths.filter((file) => TEST_FILE.test(file) && !/(^|\/)(\.|site-packages\/)/.test(file));
  const settings = paths.filter((file) => PROJECT_FILE.test(file));
  const read = async (file: string): Promise<string> => (await readText(files, file)) ?? '';
  const [texts, code] = [await mapFew(settings, read), await mapFew(tests.slice(0, MAX_READ_TESTS), read)];

  const pytest = 'python -m pytest';
  const configured = settings.find((file, index) => /pytest/i.test(file + texts[index]));
  const [written] = tests.filter((_, index) => /^\s*(async )?def test|TestCase/m.test(code[index] ?? ''));
  if (configured && (written ?? /pytest[.\]]/.test(configured + texts.join())))
    return { command: pytest, source: `pytest, which ${configured} names` };
  if (!written) return undefined;
  const source = `the tests in ${written}`;
  if (paths.includes('manage.py')) return { command: 'python manage.py test', source };
  const needsPytest = code.some((text) => /\bpytest\b|^(async )?def test|^class Test\w*(\(\))?:/m.test(text));
  const unittest = !needsPytest && unittestCommand(tests, paths);
  return { command: unittest || pytest, source };
}

/** unittest finds only `test*.py`, and below its first folder looks only into packages. */
function unittestCommand(tests: string[], paths: string[]): string | undefined {
  if (!tests.every((file) => path.basename(file).startsWith('test'))) return undefined;
  const isReached = (folder: string, start: string): boolean =>
    folder === start ||
    (folder !== '.' && paths.includes(`${folder}/__init__.py`) && isReached(path.dirname(folder), start));
  const folders = tests.map(path.dirname);
  const start = ['.', ...folders].find((each) => folders.every((folder) => isReached(folder, each)));
  return start && `python -m unittest${start === '.' ? '' : ` discover -s ${quote(start)}`}`;
}
