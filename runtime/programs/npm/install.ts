import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import type { Options } from '../../shell/options.ts';
import { isWithin, joinPath, relativePath } from '../../shell/paths.ts';
import { plural } from '../../shell/text.ts';
import { findProject, type Project, readManifest, requireProject, writeJson } from './project.ts';
import { fulfils, Releases, splitSpec, targetOf } from './releases.ts';
import { resolveTree } from './resolve.ts';
import { isSilent, workspacesOf } from './scripts.ts';
import { installSubstitute } from './substitutes/install.ts';
import {
  byName,
  checkName,
  type Entry,
  isInstalled,
  nameAt,
  readInstalled,
  readLockfile,
  slotIn,
  type Tree,
  writeLockfile,
} from './tree.ts';
import { unpackTree } from './unpack.ts';

const LISTS = ['dependencies', 'devDependencies', 'optionalDependencies'] as const;

export type Mode = 'install' | 'ci' | 'uninstall' | 'update';

/** Inside a workspace, the project to install is the one that lists it. */
async function ownerOf(call: Call, project: Project): Promise<Project> {
  const above =
    project.root === '/' ? undefined : await findProject(call.fs, call.path(`${project.root}/..`));
  return above && (await workspacesOf(call, above)).some(({ root }) => root === project.root)
    ? above
    : project;
}

function forget(known: Tree, name: string): void {
  for (const place of known.keys()) if (isWithin(slotIn('', name), place)) known.delete(place);
}

/** The name and the range that package.json gets for `npm install SPEC`. */
async function dependencyFor(
  call: Call,
  spec: string,
  { root, manifest }: Project,
  releases: Releases,
  options: Options,
): Promise<[string, string]> {
  if (/^(file:|\.{0,2}\/)/.test(spec)) {
    const folder = call.path(spec.replace(/^file:/, ''));
    return [(await readManifest(call.fs, folder))?.name ?? '', `file:${relativePath(root, folder)}`];
  }
  const { name, range } = splitSpec(spec);
  const listed = LISTS.map((list) => manifest[list]?.[name]).find(Boolean);
  const target = /^[^@].*[:/]/.test(name)
    ? { name, range: spec }
    : targetOf(checkName(name), range || listed || '');
  const { version = '' } = await releases.release(target.name, target.range);
  const isNarrower = /^\s*(~|<|\d+\.\d+(\.x)?$)/.test(target.range);
  const saved = options.has('E')
    ? version
    : isNarrower || (!range && listed === version)
      ? target.range
      : `^${version}`;
  return [name, target.name === name ? saved : `npm:${target.name}@${saved}`];
}

function setDependency(
  { manifest }: Project,
  name: string,
  spec: string | undefined,
  options: Options,
): void {
  const asked = { D: 'devDependencies', O: 'optionalDependencies', P: 'dependencies' }[
    options.last('D', 'O', 'P') ?? ''
  ];
  const home = asked ?? LISTS.find((list) => manifest[list]?.[name] !== undefined) ?? 'dependencies';
  for (const list of LISTS) {
    const entries = Object.entries(manifest[list] ?? {}).filter(([other]) => other !== name);
    if (list === home && spec !== undefined) entries.push([name, spec]);
    if (entries.length > 0) manifest[list] = byName(entries);
    else if (manifest[list]?.[name] !== undefined) manifest[list] = undefined;
  }
}

/** An optional package made for one system holds native code, which cannot run here. */
const isNative = (entry: Entry): boolean =>
  !!(entry.optional || entry.devOptional) && !!(entry.os ?? entry.cpu);

async function report(
  call: Call,
  tree: Tree,
  { added, removed }: { added: string[]; removed: string[] },
): Promise<void> {
  const counts = Object.entries({ added, removed }).flatMap(([verb, places]) =>
    places.length > 0 ? `${verb} ${plural(places.length, 'package')}` : [],
  );
  await call.print(`\n${counts.join(', and ') || 'up to date'}\n`);
  const scripted = added.filter((place) => tree.get(place)?.hasInstallScript).map(nameAt);
  if (scripted.length > 0)
    await call.complain(
      `warn install scripts never run in this sandbox; these have one: ${scripted.join(', ')}`,
      0,
    );
  const native = added.filter((place) =>
    Object.keys(tree.get(place)?.optionalDependencies ?? {}).some((name) =>
      isNative(tree.get(slotIn('', name)) ?? {}),
    ),
  );
  if (native.length > 0)
    await call.complain(
      `warn native code cannot run in this sandbox, so it was left out of: ${native.map(nameAt).join(', ')}`,
      0,
    );
}

export async function install(call: Call, mode: Mode, specs: string[], options: Options): Promise<void> {
  if (options.has('g'))
    throw new Failure('this sandbox has no global packages. Use npm install -D, then npx.');
  const { fs } = call;
  const folder = call.path(options.get('prefix') ?? '.');
  const nearest =
    specs.length > 0
      ? ((await findProject(fs, folder)) ?? { root: folder, manifest: {} })
      : await requireProject(call, folder);
  const project = await ownerOf(call, nearest);
  const members = await workspacesOf(call, project);
  const wanted = options.get('w');
  const edited = wanted
    ? members.find(({ root, manifest }) => manifest.name === wanted || root === call.path(wanted))
    : (members.find(({ root }) => root === nearest.root) ?? project);
  if (!edited) throw new Failure(`No workspaces found: ${wanted}`);
  const locked = options.has('no-package-lock') ? undefined : await readLockfile(fs, project.root);
  if (mode === 'ci' && !locked)
    throw new Failure('npm ci needs a package-lock.json. Run npm install to make one.');
  const known =
    mode === 'update' && specs.length === 0 ? new Map() : (locked ?? (await readInstalled(fs, project.root)));
  const releases = new Releases(call);

  if (mode === 'install') {
    for (const [name, spec] of await Promise.all(
      specs.map((spec) => dependencyFor(call, spec, edited, releases, options)),
    )) {
      setDependency(edited, name, spec, options);
      // `npm install a@1.0.0` saves ^1.0.0, but must install 1.0.0.
      const asked = splitSpec(specs.find((given) => splitSpec(given).name === name) ?? '').range || spec;
      const entry = spec.startsWith('file:') ? undefined : await releases.entryFor(name, asked);
      if (entry && fulfils(known.get(slotIn('', name)) ?? {}, name, entry.version ?? '')) continue;
      forget(known, name);
      if (entry) known.set(slotIn('', name), entry);
    }
  }
  for (const name of mode === 'uninstall' ? specs : []) setDependency(edited, name, undefined, options);
  for (const name of mode === 'update' ? specs : []) forget(known, name);

  const installsPeers = !options.has('legacy-peer-deps');
  const tree = await resolveTree(call, {
    project,
    members,
    known,
    releases: mode === 'ci' ? undefined : releases,
    installsPeers,
  });
  const omitted =
    options.has('production') || call.env.NODE_ENV === 'production'
      ? ['dev', ...options.all('omit')]
      : options.all('omit');
  const isOmitted = (entry: Entry): boolean =>
    omitted.some((kind) => entry[kind] === true && !options.all('include').includes(kind));
  const chosen = new Map(
    [...tree].filter(([place, entry]) => !isInstalled(place) || !(isNative(entry) || isOmitted(entry))),
  );
  const outcome = options.has('package-lock-only')
    ? { added: [], removed: [] }
    : await unpackTree(call, project.root, chosen, releases, mode === 'ci');
  // This command has its approval already. A substitute that fails here is tried again when it is needed.
  await Promise.allSettled(
    outcome.added.map((place) => installSubstitute(call, { name: nameAt(place), ...tree.get(place) })),
  );

  if (specs.length > 0 && !options.has('no-save'))
    await writeJson(fs, joinPath(edited.root, 'package.json'), edited.manifest);
  if (mode !== 'ci' && !options.has('no-save', 'no-package-lock')) await writeLockfile(fs, project, tree);
  if (!isSilent(options)) await report(call, tree, outcome);
}
