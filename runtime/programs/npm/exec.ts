import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { isFolder, orMissing } from '../../shell/files.ts';
import { parseOptions } from '../../shell/options.ts';
import { ancestorsOf, baseName, joinPath } from '../../shell/paths.ts';
import { applyTree } from './apply.ts';
import { type Manifest, readManifest } from './project.ts';
import { fulfils, notInRegistry, Releases, splitSpec } from './releases.ts';
import { resolveTree } from './resolve.ts';
import { environmentFor, VERSIONS } from './scripts.ts';
import { checkName, entryOf, slotIn } from './tree.ts';
import { linkBinaries } from './unpack.ts';

/** Outside the workspace, so that running a package changes nothing in the project. */
const DOWNLOADS = '/home/user/.npm/_npx';

const OPTIONS = `y|yes no|no-install q|quiet s|silent p|package= c|call= v|version prefer-offline prefer-online
  ignore-existing loglevel=`;

/** The packages with these names are not the tools that people mean by them. */
const MISLEADING: Record<string, string> = { tsc: 'typescript', tsserver: 'typescript' };

interface Found {
  /** The folder whose node_modules holds it. */
  root: string;
  manifest: Manifest;
}

async function findInstalled(call: Call, spec: string): Promise<Found | undefined> {
  const { name, range } = splitSpec(spec);
  for (const root of ancestorsOf(call.cwd)) {
    const manifest = await orMissing(readManifest(call.fs, joinPath(root, slotIn('', name))));
    // A tag such as `latest` asks for what the registry has.
    if (manifest)
      return !/^[a-z]/i.test(range) && fulfils(manifest, name, range) ? { root, manifest } : undefined;
  }
  return undefined;
}

export async function download(call: Call, specs: string[]): Promise<Found[]> {
  const releases = new Releases(call);
  const manifests = await Promise.all(
    specs.map((spec) => {
      const { name, range } = splitSpec(spec);
      if (/^[^@].*[:/]/.test(name)) throw notInRegistry(spec);
      return releases.release(checkName(name), range);
    }),
  );
  const versions = manifests.map(({ name = '', version = '' }) => [name, version] as const);
  const root = `${DOWNLOADS}/${versions.map((pair) => pair.join('@').replace('/', '+')).join()}`;
  if (!(await isFolder(call.fs, `${root}/node_modules/.bin`))) {
    const project = { root, manifest: { dependencies: Object.fromEntries(versions) } };
    const tree = await resolveTree(call, { project, source: releases });
    await applyTree(call, tree, { root, releases, config: () => undefined });
  }
  return manifests.map((manifest) => ({ root, manifest }));
}

/** A package's only command, or the one that has its name. */
function commandOf(manifest: Manifest): string {
  const { name = '', version } = manifest;
  const bin = entryOf(manifest).bin ?? {};
  const commands = Object.keys(bin);
  const [only] = new Set(Object.values(bin)).size === 1 ? commands : [];
  const command = commands.find((other) => other === baseName(name)) ?? only;
  if (command) return command;
  const advice =
    commands.length > 0 ? `Name one of ${commands.join(', ')}: npx -p ${name} COMMAND` : 'It has none.';
  throw new Failure(`could not tell which command of ${name}@${version} to run. ${advice}`);
}

/** `npx`: runs a package's command, from the project if it is there, and otherwise after downloading it. */
export async function execute(call: Call, args: string[]): Promise<void> {
  const options = parseOptions(args, OPTIONS, { stopAtOperand: true });
  const script = options.get('c');
  const [word, ...rest] = script === undefined ? options.operands : ['sh', '-c', script];
  if (word === undefined && options.has('v')) return call.printLines([VERSIONS.npm]);
  if (word === undefined) throw new Failure('name the command to run');
  const env = environmentFor(call, call.cwd);
  const isAtHand = script !== undefined || (await call.system.locate(word, { cwd: call.cwd, env }));
  const specs = options.has('p') ? options.all('p') : isAtHand ? [] : [word];

  const found = await Promise.all(specs.map((spec) => findInstalled(call, spec)));
  const missing = specs.filter((_, index) => !found[index]);
  const [first = ''] = missing;
  if (missing.length > 0 && (options.has('no') || Object.hasOwn(MISLEADING, first)))
    throw new Failure(
      `${first} is not installed in this project. Install it first: npm install -D ${MISLEADING[first] ?? first}`,
      127,
    );
  const packages = [
    ...found.flatMap((one) => one ?? []),
    ...(missing.length > 0 ? await download(call, missing) : []),
  ];
  for (const { root, manifest } of packages) {
    // A folder that came through a file picker has lost its links.
    await linkBinaries(call.fs, root, new Map([[slotIn('', checkName(manifest.name ?? '')), manifest]]));
    env.PATH = `${joinPath(root, 'node_modules/.bin')}:${env.PATH}`;
  }
  const command = packages[0] && !options.has('p') ? commandOf(packages[0].manifest) : word;
  call.status = await call.spawn([command, ...rest], { env });
}

/** `npm create vite` runs the package create-vite, `npm create @a/b` runs @a/create-b, and `npm create @a` @a/create. */
export function create(call: Call, [initializer = '', ...args]: string[]): Promise<void> {
  const { name, range } = splitSpec(initializer);
  const full = /^@[^/]+$/.test(name) ? `${name}/create` : name.replace(/^(@[^/]+\/)?/, '$1create-');
  return execute(call, [range ? `${full}@${range}` : full, ...args]);
}
