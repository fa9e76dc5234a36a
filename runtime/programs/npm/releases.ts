import maxSatisfying from 'semver/ranges/max-satisfying.js';
import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import * as z from 'zod/mini';
import type { PackageRequest } from '../../contract.ts';
import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { unlessKilled } from '../../shell/processes.ts';
import { decode } from '../../shell/text.ts';
import { Manifest } from './project.ts';
import { type Entry, entryOf } from './tree.ts';

const AT_ONCE = 8;
const LOOSE = { loose: true };

const Metadata = z.object({
  'dist-tags': z.optional(z.record(z.string(), z.string())),
  versions: z.record(z.string(), z.unknown()),
});
const Release = z.extend(Manifest, {
  dist: z.optional(z.object({ tarball: z.optional(z.string()), integrity: z.optional(z.string()) })),
});
export type Metadata = z.infer<typeof Metadata>;

/** Splits `name@range`. The range is '' if there is none. */
export function splitSpec(spec: string): { name: string; range: string } {
  const [, name = spec, range = ''] = /^(@?[^@]+)@(.*)$/.exec(spec) ?? [];
  return { name, range };
}

/** The package and range that a dependency means, through an `npm:` alias if it has one. */
export function targetOf(name: string, spec: string): { name: string; range: string } {
  return spec.startsWith('npm:') ? splitSpec(spec.slice('npm:'.length)) : { name, range: spec };
}

/** Whether a package that is already there will do. Any version does for a tag such as `latest`. */
export function fulfils(entry: Entry, name: string, spec: string): boolean {
  const target = targetOf(name, spec);
  if ((entry.name ?? name) !== target.name || entry.version === undefined) return false;
  return (
    target.range === '*' ||
    validRange(target.range, LOOSE) === null ||
    satisfies(entry.version, target.range, LOOSE)
  );
}

/** What the host's registry has, asked for a few at a time, and each package's metadata once. */
export class Releases {
  readonly #call: Call;
  readonly #rules: Pick<PackageRequest, 'cachedOnly'>;
  readonly #metadata = new Map<string, Promise<Metadata>>();
  readonly #waiting: (() => void)[] = [];
  #active = 0;

  constructor(call: Call, rules: Pick<PackageRequest, 'cachedOnly'> = {}) {
    this.#call = call;
    this.#rules = rules;
  }

  async fetch(request: PackageRequest): Promise<Uint8Array> {
    const { signal, system } = this.#call;
    if (!system.runtime.fetchPackage) throw new Failure('packages cannot be downloaded from here');
    if (this.#active++ >= AT_ONCE) await new Promise<void>((resume) => this.#waiting.push(resume));
    try {
      await this.#call.yieldToEventLoop();
      return await unlessKilled(signal, system.runtime.fetchPackage({ ...request, ...this.#rules }));
    } finally {
      this.#active--;
      this.#waiting.shift()?.();
    }
  }

  metadata(name: string): Promise<Metadata> {
    const known =
      this.#metadata.get(name) ??
      this.fetch({ kind: 'metadata', name }).then((bytes) => Metadata.parse(JSON.parse(decode(bytes))));
    this.#metadata.set(name, known);
    return known;
  }

  /** As npm picks: the version tagged latest if it fits, and otherwise the highest that does. */
  async release(name: string, range: string): Promise<z.infer<typeof Release>> {
    if (/[:/]/.test(range))
      throw new Failure(
        `${name}@${range} is not in a registry. This sandbox installs registry packages and file: folders, not git or URLs.`,
      );
    const { versions, 'dist-tags': tags = {} } = await this.metadata(name);
    const latest = tags.latest ?? '';
    const tagged = Object.hasOwn(tags, range)
      ? tags[range]
      : ['', '*'].includes(range) || satisfies(latest, range, LOOSE)
        ? tags.latest
        : undefined;
    const version = tagged ?? maxSatisfying(Object.keys(versions), range, LOOSE) ?? '';
    const release = Release.safeParse(versions[version]).data;
    if (!release)
      throw new Failure(
        `No matching version found for ${name}@${range}.${latest && ` The latest is ${latest}.`}`,
      );
    return { ...release, name, version };
  }

  async entryFor(name: string, spec: string): Promise<Entry> {
    const target = targetOf(name, spec);
    const release = await this.release(target.name, target.range);
    const { version, ...rest } = entryOf({ ...release, devDependencies: undefined, workspaces: undefined });
    return {
      ...(target.name !== name && { name: target.name }),
      version,
      resolved: release.dist?.tarball,
      integrity: release.dist?.integrity,
      ...rest,
    };
  }
}
