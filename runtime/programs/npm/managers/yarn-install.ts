import * as z from 'zod/mini';
import { withoutBom } from '../../../../common/encodings.ts';
import type { Call } from '../../../shell/call.ts';
import { readTextIfThere } from '../../../shell/files.ts';
import { joinPath } from '../../../shell/paths.ts';
import { applyTree, type Installation } from '../apply.ts';
import { overridesOf } from '../overrides.ts';
import { splitSpec, targetOf } from '../releases.ts';
import { resolveTree } from '../resolve.ts';
import { namesPlatform } from '../substitutes/table.ts';
import { type Entry, nameAt, readInstalled, type Tree } from '../tree.ts';
import type { Workspace } from '../workspaces.ts';
import { parseYaml } from '../yaml.ts';
import { type LockedInstall, notFromRegistry, OutOfDate } from './locked.ts';

const LOCKFILE = 'yarn.lock';

const Ranges = z.optional(z.record(z.string(), z.coerce.string()));
const Locked = z.object({
  version: z.coerce.string(),
  resolved: z.optional(z.string()),
  resolution: z.optional(z.string()),
  integrity: z.optional(z.string()),
  conditions: z.optional(z.string()),
  dependencies: Ranges,
  optionalDependencies: Ranges,
  dependenciesMeta: z.optional(z.record(z.string(), z.unknown())),
});
type Locked = z.infer<typeof Locked>;

/** Yarn 1 writes almost YAML: its keys may be lists, and its values have no colon before them. */
function asYaml(text: string): string {
  if (/^__metadata:/m.test(text)) return text;
  const unquoted = (word: string): string => JSON.stringify(word.replaceAll('"', ''));
  return text
    .replace(/^([^\s#].*):$/gm, (_, key: string) => `${unquoted(key)}:`)
    .replace(
      /^( +)("[^"]*"|[^\s"]+) (.+)$/gm,
      (_, indent: string, key: string, value: string) => `${indent}${unquoted(key)}: ${unquoted(value)}`,
    );
}

/** Later Yarns put `npm:` before every plain range. */
const plain = (spec: string): string => spec.replace(/^npm:(?!@?[^@]+@)/, '');

/** By `name@range`. */
async function readYarnLock(call: Call, root: string): Promise<Map<string, Locked>> {
  const text = withoutBom((await readTextIfThere(call.fs, joinPath(root, LOCKFILE))) ?? '').replaceAll(
    '\r\n',
    '\n',
  );
  const blocks = await parseYaml(asYaml(text), LOCKFILE, z.nullable(z.record(z.string(), Locked)));
  return new Map(
    Object.entries(blocks ?? {}).flatMap(([keys, locked]) =>
      keys.split(/, +/).map((key): [string, Locked] => {
        const { name, range } = splitSpec(key);
        return [`${name}@${plain(range)}`, locked];
      }),
    ),
  );
}

function entryFrom(name: string, spec: string, locked: Locked): Entry {
  const { version, integrity, resolved, resolution = '', conditions = '', dependenciesMeta = {} } = locked;
  if (/@(patch|git|https?|file|exec)\b[:+]/.test(resolution)) throw notFromRegistry(LOCKFILE, resolution);
  const listed = Object.entries(locked.dependencies ?? {});
  const optional = listed.filter(([other]) => Object(dependenciesMeta[other]).optional);
  const platform = conditions.matchAll(/\b(os|cpu|libc)=(\w+)/g);
  const target = targetOf(name, spec).name;
  return {
    name: target === name ? undefined : target,
    version,
    resolved,
    integrity,
    dependencies: Object.fromEntries(listed),
    optionalDependencies: locked.optionalDependencies ?? Object.fromEntries(optional),
    ...Object.fromEntries(Array.from(platform, ([, key, value]) => [key, [value]])),
  };
}

/** Installs exactly the versions that yarn.lock names, into a plain node_modules. */
export async function installFromYarn(
  call: Call,
  workspace: Workspace,
  installation: Installation,
): Promise<LockedInstall> {
  const { root, releases, config } = installation;
  const { manifest } = workspace.project;
  const lock = await readYarnLock(call, root);
  const resolutions = overridesOf(manifest.resolutions, manifest);

  const entries = new Map<string, Entry>();
  /** The range, narrowed to the one version that the lockfile gives it. */
  function pin(name: string, given: string): string {
    const spec = plain(given);
    const locked = lock.get(`${name}@${spec}`);
    if (!locked || locked.resolution?.includes('@workspace:') || /^(workspace|link|file):/.test(spec))
      return spec;
    const entry = entryFrom(name, spec, locked);
    const pinned = entry.name ? `npm:${entry.name}@${entry.version}` : locked.version;
    entries.set(`${name}@${pinned}`, entry);
    return pinned;
  }
  for (const [key, { resolution = '' }] of lock)
    if (!/@(?!npm:)\w+[:+]/.test(resolution)) pin(splitSpec(key).name, splitSpec(key).range);

  /** Yarn 1 does not record which system a package is for. */
  async function withPlatform(name: string, entry: Entry): Promise<Entry> {
    if (entry.os || !(namesPlatform(name) || /^fsevents$|-wasm32\b/.test(name))) return entry;
    if (config('os') === undefined) return { ...entry, os: [] };
    const { os, cpu, libc } = await releases.release(name, entry.version ?? '', 'full');
    return { ...entry, os, cpu, libc };
  }
  async function entryFor(name: string, spec: string): Promise<Entry> {
    const entry = entries.get(`${name}@${spec}`);
    if (!entry)
      throw new OutOfDate(
        LOCKFILE,
        name,
        spec,
        'This sandbox cannot write it, so nothing was changed. Update it on your own machine.',
      );
    return withPlatform(name, entry);
  }

  // What Yarn has installed stays in its place.
  const known: Tree = new Map();
  const folders = ['', ...workspace.members.map((member) => member.root.slice(root.length + 1))];
  for (const [place, { name, version, os, cpu }] of await readInstalled(call.fs, root, folders)) {
    const entry = entries.get(`${nameAt(place)}@${name ? `npm:${name}@` : ''}${version}`);
    if (entry) known.set(place, { ...entry, os, cpu });
  }
  const tree = await resolveTree(call, {
    ...workspace,
    source: { entryFor },
    known,
    ignored: ['peer', 'optional peer'],
    overrides(edge, from) {
      const { name, spec } = resolutions(edge, from);
      return { ...edge, spec: pin(name, lock.has(`${name}@${plain(spec)}`) ? spec : edge.spec) };
    },
  });
  return { tree, changes: await applyTree(call, tree, { ...installation, afresh: false }) };
}
