import * as z from 'zod/mini';
import { normalName } from '../../../common/python-names.ts';
import type { Call } from '../../shell/call.ts';
import { reasonOf } from '../../shell/errors.ts';
import { orMissing } from '../../shell/files.ts';
import { joinPath } from '../../shell/paths.ts';
import { buildFolder } from './build.ts';
import { install, reportBriefly } from './install.ts';
import { addLocalProjects } from './local-projects.ts';
import { groupsOf, linesOfPipfile, parseToml, withOrigin } from './pyproject.ts';
import { extrasIn } from './requirement.ts';
import { isProject, pyprojectIn, Wanted } from './wanted.ts';

const Lockfile = z.object({
  package: z.array(z.object({ name: z.string(), version: z.optional(z.string()) })),
});

const FOR_TESTS = /^(tests?|testing)$/;
const FOR_DEVELOPERS = /^dev(elop(ment)?)?$/;
const REQUIREMENTS_FILE = /^(?:([a-z]+)[-_])?requirements(?:[-_./]([a-z]+))?\.txt$/;

/** The versions in uv's or Poetry's lockfile. It is followed where it can be, and never written. */
export async function lockedIn(call: Call, folder: string): Promise<Map<string, string>> {
  for (const file of ['uv.lock', 'poetry.lock']) {
    const bytes = await orMissing(call.fs.readFileBuffer(joinPath(folder, file)));
    const packages = bytes && Lockfile.safeParse(parseToml(bytes, file)).data?.package;
    if (packages) return new Map(packages.map(({ name, version = '' }) => [normalName(name), version]));
  }
  return new Map();
}

/** Those that are meant for tests, or failing that those for developers. */
function forTests<Item>(items: Item[], purposeOf: (item: Item) => string): Item[] {
  const exact = items.filter((item) => FOR_TESTS.test(purposeOf(item)));
  return exact.length > 0 ? exact : items.filter((item) => FOR_DEVELOPERS.test(purposeOf(item)));
}

async function requirementsFiles(call: Call): Promise<string[]> {
  const inside = async (folder: string): Promise<string[]> =>
    ((await orMissing(call.fs.readdir(call.path(folder)))) ?? []).map((name) => `${folder}/${name}`);
  const paths = [...(await call.fs.readdir(call.cwd)), ...(await inside('requirements'))];
  const files = paths.filter((path) => REQUIREMENTS_FILE.test(path));
  const purposeOf = (path: string): string => path.replace(REQUIREMENTS_FILE, '$1$2');
  const besideTests = (await inside('tests')).filter((path) => path === 'tests/requirements.txt');
  return [
    ...files.filter((path) => /^(base)?$/.test(purposeOf(path))),
    ...forTests(files, purposeOf),
    ...besideTests,
  ];
}

/** The project itself, editable, with each of its requirements on its own, so that one can be left out. */
async function addProject(call: Call, wanted: Wanted): Promise<void> {
  const project = await buildFolder(call, call.cwd, true);
  const extras = forTests(extrasIn(project.headers.get('provides-extra')?.join()), String);
  wanted.given.push(project);
  await addLocalProjects(call, wanted, call.cwd);
  const pyproject = await pyprojectIn(call, call.cwd);
  await wanted.add(
    project.requires.map((line) => withOrigin(pyproject, line)),
    extras,
  );
  const groups = [...groupsOf(pyproject).keys()];
  await wanted.addGroups(call.cwd, forTests(groups, String));
}

/** What `run_tests` runs first: installs whatever this folder's tests need and lack, as far as that can be done. */
export async function installForTests(call: Call, runners: string[]): Promise<void> {
  const wanted = new Wanted(call);
  const steps = [
    async () => (await isProject(call, call.cwd)) && addProject(call, wanted),
    ...(await requirementsFiles(call)).map((file) => () => wanted.addFile(file)),
    async () => wanted.add(linesOfPipfile(await orMissing(call.fs.readFileBuffer(call.path('Pipfile'))))),
    () => wanted.add(runners),
    // Django counts on the system's time zones, and there are none here.
    () => wanted.add(wanted.roots.some(({ name }) => name === 'django') ? ['tzdata'] : []),
  ];
  for (const step of steps)
    await wanted.ifPossible(() =>
      step().catch((error: unknown) => call.printError(`WARNING: ${reasonOf(error)}\n`)),
    );
  await reportBriefly(call, await install(call, wanted, { locked: await lockedIn(call, call.cwd) }));
}
