import path from 'path-browserify';
import { mapFew } from '../../../common/pace';
import type { SandboxFiles } from '../../sandbox/sandbox';
import { readText } from '../project/text';

const SETTINGS_FILE = /^(pyproject\.toml|setup\.cfg|tox\.ini|\.?pytest\.(ini|toml))$/;
const SECTION = /^\[(tool[.:])?pytest[\w.]*\][^]*?(?=^\[|(?![^]))/gm;
/** These choose which tests run, as the arguments in a test script do. A value may go on for several lines. */
const CHOOSES_TESTS =
  /^[ \t]*(addopts|testpaths|norecursedirs|python_(files|classes|functions))\s*[=:].*(\n[ \t"'\]].*)*/gm;
/** A conftest.py can drop tests, or change how they end. */
const STEERS_TESTS =
  /^(collect_ignore\w*|def pytest_(collect\w*|ignore_collect|pycollect\w*|pyfunc_call|runtest\w*|report_teststatus|sessionfinish|cmdline_main))\b.*(\n([ \t\])].*)?$)*/gm;
/** `python -m pytest` would run the project's own module of that name. */
const SHADOWS_RUNNER = /^(_?pytest|unittest|sitecustomize)(\.py|\/__(init|main)__\.py)$/;

const found = (text: string, pattern: RegExp): string =>
  (text.match(pattern) ?? []).map((each) => each.trim()).join('\n');

/** All that a file says to pytest, and the part of that which decides what counts as a pass. */
async function settingsIn(files: SandboxFiles, file: string): Promise<{ all: string; deciding: string }> {
  const text = (await readText(files, file))?.replaceAll('\r', '') ?? '';
  if (SHADOWS_RUNNER.test(file)) return { all: text, deciding: text };
  if (file.endsWith('.py')) return { all: text, deciding: found(text, STEERS_TESTS) };
  const all = found(text, SECTION);
  return { all, deciding: found(all, CHOOSES_TESTS) };
}

/** What the project's settings files say to pytest. */
export async function pytestSettingsOf(files: SandboxFiles, paths: string[]): Promise<string[]> {
  const named = paths.filter((file) => SETTINGS_FILE.test(path.basename(file)));
  return mapFew(named, async (file) => (await settingsIn(files, file)).all);
}

/** Of these changed files, those in which pytest's settings differ, and those that now make it run other tests. */
export async function pytestChangesIn(
  changed: string[],
  asLeft: SandboxFiles,
  now: SandboxFiles,
): Promise<{ reconfigured: string[]; rewritten: string[] }> {
  const changes = { reconfigured: [] as string[], rewritten: [] as string[] };
  for (const file of changed) {
    const name = path.basename(file);
    if (!SETTINGS_FILE.test(name) && name !== 'conftest.py' && !SHADOWS_RUNNER.test(file)) continue;
    const [before, after] = [await settingsIn(asLeft, file), await settingsIn(now, file)];
    if (before.all !== after.all) changes.reconfigured.push(file);
    if (before.deciding !== after.deciding) changes.rewritten.push(file);
  }
  return changes;
}
