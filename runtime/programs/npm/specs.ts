import subset from 'semver/ranges/subset.js';
import validRange from 'semver/ranges/valid.js';
import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import type { Options } from '../../shell/options.ts';
import { relativePath } from '../../shell/paths.ts';
import type { Config } from './config.ts';
import { type Manifest, type Project, readManifest } from './project.ts';
import { notInRegistry, splitSpec, targetOf } from './releases.ts';
import { byName, checkName } from './tree.ts';

const LISTS = ['devDependencies', 'optionalDependencies', 'dependencies', 'peerDependencies'] as const;
type List = (typeof LISTS)[number];

const LIST_FLAGS: Record<string, List> = {
  D: 'devDependencies',
  O: 'optionalDependencies',
  P: 'dependencies',
  'save-peer': 'peerDependencies',
};

const listOf = (manifest: Manifest, name: string): List | undefined =>
  LISTS.find((list) => manifest[list]?.[name] !== undefined);

export function removeDependency(manifest: Manifest, name: string, lists: readonly List[] = LISTS): void {
  for (const list of lists.filter((one) => manifest[one]?.[name] !== undefined)) {
    const rest = Object.entries(manifest[list] ?? {}).filter(([other]) => other !== name);
    manifest[list] = rest.length > 0 ? byName(rest) : undefined;
  }
}

/** The name and the range that `npm install SPEC` asks for. */
async function parseSpec(call: Call, spec: string, { root, manifest }: Project): Promise<[string, string]> {
  if (/^(file:|\.{1,2}$|\.{0,2}\/)/.test(spec)) {
    const folder = call.path(spec.replace(/^file:/, ''));
    const name = (await readManifest(call.fs, folder))?.name;
    if (!name) throw new Failure(`${spec} is not a folder with a package.json that has a name`);
    return [name, `file:${relativePath(root, folder)}`];
  }
  const { name, range } = splitSpec(spec);
  if (/^[^@].*[:/]/.test(name)) throw notInRegistry(spec);
  const list = listOf(manifest, checkName(name));
  return [name, (range !== '*' && range) || (list && manifest[list]?.[name]) || '*'];
}

/** Lists the package as it was asked for, and answers with its name. */
export async function addDependency(
  call: Call,
  spec: string,
  project: Project,
  options: Options,
): Promise<string> {
  const { manifest } = project;
  const [name, range] = await parseSpec(call, spec, project);
  const home =
    LIST_FLAGS[options.last(...Object.keys(LIST_FLAGS)) ?? ''] ?? listOf(manifest, name) ?? 'dependencies';
  // A library may list one package both as its peer and for its own development.
  const partner = { devDependencies: 'peerDependencies', peerDependencies: 'devDependencies' }[
    home as string
  ];
  removeDependency(
    manifest,
    name,
    LISTS.filter((list) => list !== home && list !== partner),
  );
  manifest[home] = byName(Object.entries({ ...manifest[home], [name]: range }));
  return name;
}

/** Replaces what was asked for by what npm saves: a caret range from the version that it got, unless that is wider. */
export function settleDependency(manifest: Manifest, name: string, version: string, config: Config): void {
  const table = manifest[listOf(manifest, name) ?? 'dependencies'] ?? {};
  const target = targetOf(name, table[name] ?? '');
  if (/[:/]/.test(target.range)) return;
  const usual = (config('save-exact') === 'true' ? '' : (config('save-prefix') ?? '^')) + version;
  const isRange = validRange(target.range) !== null && !/^[=v]?\d+\.\d+\.\d+\S*$/.test(target.range);
  const range = !isRange || target.range === '*' || subset(usual, target.range) ? usual : target.range;
  table[name] = target.name === name ? range : `npm:${target.name}@${range}`;
}
