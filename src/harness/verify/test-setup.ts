import path from 'path-browserify';
import { mapFew } from '../../../common/pace';
import type { SandboxFiles } from '../../sandbox/sandbox';
import { changesBetween, filesOf } from '../log/files';
import type { Log } from '../log/log';
import { readProject } from '../project';
import type { TestCommand } from '../project/project';
import { bearsOnPythonTests } from '../project/python';
import { readText } from '../project/text';
import type { Workspace } from '../workspace';
import { isByproduct, isCode, isProse } from './file-kinds';
import { pytestChangesIn, pytestSettingsOf } from './pytest-settings';
import { readManifest, testScriptsOf, type Manifest } from './test-scripts';

/** A project with more is not searched: any name may be in it. */
const MAX_SEARCHED_FILES = 5000;
const RUNNER_SETTINGS = ['jest', 'mocha', 'ava', 'c8', 'nyc', 'tap'];

/** How the project's tests stand, against how the user left them. */
export interface TestSetup {
  /** The command as the user left it, so that the agent cannot pass by naming an easier one. */
  tests: TestCommand;
  /** The user left no command, and this one is the agent's. */
  added: boolean;
  /** The scripts on the way to the tests that the agent changed. */
  rewritten: { file: string; name?: string }[];
  /** The files whose settings for a test runner it changed. */
  reconfigured: string[];
  /** Packages that it took out of a package.json or of Python's requirements, and that the code still imports. */
  undeclared: { name: string; file: string }[];
}

export interface TestFacts {
  setup(): Promise<TestSetup>;
  /** Of these paths, those that could change what the tests do. */
  affecting(paths: string[]): Promise<string[]>;
}

export function testFactsOf(log: Log, workspace: Workspace): TestFacts {
  return {
    setup: () => testSetupOf(log, workspace),
    async affecting(paths) {
      const kept = paths.filter((each) => !isByproduct(each, (other) => workspace.files.has(other)));
      const prose = kept.filter(isProse);
      const read = [
        ...(await foundInCode(workspace, prose, waysToName)),
        ...(await foundInTestSettings(workspace, prose)),
      ];
      return kept.filter((each) => !isProse(each) || read.includes(each));
    },
  };
}

async function testSetupOf(log: Log, workspace: Workspace): Promise<TestSetup> {
  const { files, info } = workspace.sandbox;
  const theirs = filesOf(log.history.filter((entry) => entry.type === 'checkpoint' && entry.by !== 'agent'));
  const asLeft: SandboxFiles = {
    ...files,
    follow: undefined,
    realPath: (name) => files.realPath(name),
    async read(name) {
      const record = theirs.get(name);
      if (record?.kind !== 'file') return record;
      const bytes = await log.readBlob(record.hash);
      return bytes && { kind: 'file', bytes, executable: record.executable };
    },
  };
  const paths = [...theirs].flatMap(([name, { kind }]) => (kind === 'folder' ? [] : [name]));
  const telling = paths.filter(
    (name) => !name.includes('/') || bearsOnPythonTests(name) || name.endsWith('/__init__.py'),
  );
  const { tests } = await readProject(asLeft, telling, info.runtime);

  const differing = changesBetween(theirs, new Map(workspace.files)).map((change) => change.path);
  const changed = differing.filter((name) => path.basename(name) === 'package.json' && theirs.has(name));
  const pytest = await pytestChangesIn(differing, asLeft, files);
  const manifests = await mapFew(changed, async (file) => ({
    file,
    before: await readManifest(asLeft, file),
    after: await readManifest(files, file),
  }));
  const dropped = manifests.flatMap(({ before, after }) =>
    declaredIn(before).filter((name) => !declaredIn(after).includes(name)),
  );
  return {
    tests: tests.runnable ? tests : (await workspace.project()).tests,
    added: !tests.runnable,
    rewritten: tests.runnable
      ? [
          ...(await rewrittenScripts(tests.command, asLeft, files, paths)),
          ...pytest.rewritten.map((file) => ({ file })),
        ]
      : [],
    reconfigured: manifests
      .filter(({ before, after }) =>
        RUNNER_SETTINGS.some((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key])),
      )
      .map(({ file }) => file)
      .concat(pytest.reconfigured),
    undeclared: [
      ...(await foundInCode(workspace, dropped, waysToImport)).map((name) => ({
        name,
        file: 'package.json',
      })),
      ...(await undeclaredInPython(differing, asLeft, workspace)),
    ],
  };
}

async function rewrittenScripts(
  command: string,
  asLeft: SandboxFiles,
  now: SandboxFiles,
  paths: string[],
): Promise<TestSetup['rewritten']> {
  const [before, after] = [
    await testScriptsOf(command, asLeft, paths),
    await testScriptsOf(command, now, paths),
  ];
  return before.scripts.filter(({ file, name, text }) => {
    const same = after.scripts.find((script) => script.file === file && script.name === name);
    return same?.text !== text;
  });
}

/** A requirement starts a line of its file, or a string in pyproject.toml. Its module is taken to have its name. */
async function undeclaredInPython(
  changed: string[],
  asLeft: SandboxFiles,
  workspace: Workspace,
): Promise<TestSetup['undeclared']> {
  const lists = changed.filter((file) => /^(pyproject\.toml|requirements[\w/-]*\.txt)$/.test(file));
  async function namesIn(files: SandboxFiles, file: string): Promise<string[]> {
    const pattern = file.endsWith('.txt') ? /^[a-z][\w-]*/gim : /(?<=^\s*["']|[[,]\s*["'])[a-z][\w-]*/gim;
    return ((await readText(files, file))?.match(pattern) ?? []).map((name) =>
      name.toLowerCase().replaceAll('-', '_'),
    );
  }
  const now = (await mapFew(lists, (file) => namesIn(workspace.sandbox.files, file))).flat();
  const found = await mapFew(lists, async (file) => {
    const dropped = (await namesIn(asLeft, file)).filter((name) => !now.includes(name));
    const imports = (name: string): string[] =>
      [...' .\r\n'].flatMap((end) => [`import ${name}${end}`, `from ${name}${end}`]);
    return (await foundInCode(workspace, dropped, imports)).map((name) => ({ name, file }));
  });
  return found.flat();
}

function declaredIn({
  dependencies,
  devDependencies,
  peerDependencies,
  optionalDependencies,
}: Manifest): string[] {
  return [dependencies, devDependencies, peerDependencies, optionalDependencies].flatMap((list) =>
    Object.keys(list ?? {}),
  );
}

/** Code reads a file by its name, or finds it by its folder or its kind. */
function waysToName(file: string): string[] {
  const { base, ext, dir } = path.parse(file);
  const folder = path.basename(dir);
  const ends = [base, ...(ext ? [`*${ext}`, `}${ext}`] : []), ...(folder ? [`/${folder}`] : [])];
  const wholes = [ext, folder, folder && `${folder}/`].filter(Boolean);
  return ["'", '"', '`'].flatMap((quote) => [
    ...ends.map((end) => end + quote),
    ...wholes.map((whole) => quote + whole + quote),
  ]);
}

function waysToImport(name: string): string[] {
  return ['from ', 'import ', 'import(', 'require('].flatMap((start) =>
    ["'", '"'].flatMap((quote) => [start + quote + name + quote, `${start}${quote}${name}/`]),
  );
}

/** Those of `prose` that the test command, its scripts or pytest's settings choose by name, folder or kind, as for doctests. */
async function foundInTestSettings(workspace: Workspace, prose: string[]): Promise<string[]> {
  if (prose.length === 0) return [];
  const [{ tests }, paths] = [await workspace.project(), [...workspace.files.keys()]];
  if (!tests.runnable) return [];
  const { files } = workspace.sandbox;
  const { scripts } = await testScriptsOf(tests.command, files, paths);
  const settings = [
    tests.command,
    ...scripts.map(({ text }) => text),
    ...(await pytestSettingsOf(files, paths)),
  ];
  const words = new Set(settings.join('\n').toLowerCase().replaceAll('markdown', ' md ').match(/\w+/g));
  return prose.filter((file) => {
    const { dir, name, ext } = path.parse(file.toLowerCase());
    return [name, path.basename(dir), ext.slice(1).replace('markdown', 'md')].some((word) => words.has(word));
  });
}

/** Those of `names` that some file of code has, in one of their spellings. */
async function foundInCode(
  workspace: Workspace,
  names: string[],
  spellingsOf: (name: string) => string[],
): Promise<string[]> {
  if (names.length === 0) return [];
  const code = [...workspace.files.keys()].filter(
    (file) => isCode(file) && !isByproduct(file, (other) => workspace.files.has(other)),
  );
  if (code.length > MAX_SEARCHED_FILES) return names;
  const texts = await mapFew(code, async (file) => (await readText(workspace.sandbox.files, file)) ?? '');
  return names.filter((name) =>
    spellingsOf(name).some((spelling) => texts.some((text) => text.includes(spelling))),
  );
}
