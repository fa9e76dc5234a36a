import rcompare from 'semver/functions/rcompare.js';
import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import * as z from 'zod/mini';
import { integrityOfShasum } from '../../../common/shasum.ts';
import type { PackageRequest } from '../../contract.ts';
import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { unlessKilled } from '../../shell/processes.ts';
import { decode } from '../../shell/text.ts';
import { NODE_VERSION } from '../node/arguments.ts';
import { Manifest } from './project.ts';
import { type Entry, packageEntry } from './tree.ts';

const AT_ONCE = 16;
const LOOSE = { loose: true };

const Metadata = z.object({
  'dist-tags': z.optional(z.record(z.string(), z.string())),
  versions: z.record(z.string(), z.unknown()),
});
const Release = z.extend(Manifest, {
  dist: z.optional(z.partial(z.object({ tarball: z.string(), integrity: z.string(), shasum: z.string() }))),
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

export const notInRegistry = (spec: string): Failure =>
  new Failure(
    `${spec} is not in a registry. This sandbox installs registry packages and file: folders, not git or URLs.`,
  );

/** As npm picks: the version tagged latest, or else the highest, preferring one that suits this Node and is not deprecated. */
function pickVersion({ versions, 'dist-tags': tags = {} }: Metadata, range: string): string | undefined {
  if (Object.hasOwn(tags, range)) return tags[range];
  function faults(version: string): number {
    const { engines, deprecated } = Object(versions[version]) as {
      engines?: { node?: string };
      deprecated?: unknown;
    };
    return (engines?.node && !satisfies(NODE_VERSION, engines.node, LOOSE) ? 2 : 0) + (deprecated ? 1 : 0);
  }
  const { latest = '' } = tags;
  const isAny = range === '' || range === '*';
  if (latest in versions && (isAny || satisfies(latest, range, LOOSE)) && faults(latest) === 0) return latest;
  const fitting = Object.keys(versions).filter((version) => satisfies(version, range, LOOSE));
  return (
    fitting.sort((a, b) => faults(a) - faults(b) || rcompare(a, b, LOOSE))[0] ?? (isAny ? latest : undefined)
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

  /** The short form has what an install needs, and is a fraction of the size. */
  metadata(name: string, form: 'short' | 'full' = 'short'): Promise<Metadata> {
    const known =
      this.#metadata.get(`${name} ${form}`) ??
      this.fetch({ kind: 'metadata', name, ...(form === 'full' && { full: true }) }).then((bytes) =>
        Metadata.parse(JSON.parse(decode(bytes))),
      );
    this.#metadata.set(`${name} ${form}`, known);
    return known;
  }

  async release(name: string, range: string, form?: 'full'): Promise<z.infer<typeof Release>> {
    if (/[:/]/.test(range)) throw notInRegistry(`${name}@${range}`);
    const metadata = await this.metadata(name, form);
    const version = pickVersion(metadata, range) ?? '';
    const release = Release.safeParse(metadata.versions[version]).data;
    const latest = metadata['dist-tags']?.latest;
    if (!release)
      throw new Failure(
        `No matching version found for ${name}@${range}.${latest ? ` The latest is ${latest}.` : ''}`,
      );
    return { ...release, name, version };
  }

  async entryFor(name: string, spec: string): Promise<Entry> {
    const target = targetOf(name, spec);
    const release = await this.release(target.name, target.range);
    const { tarball, shasum, integrity = shasum && integrityOfShasum(shasum) } = release.dist ?? {};
    return { ...packageEntry(name, release), resolved: tarball, integrity };
  }
}
