import { explain, rcompare, valid, validRange, eq } from '@renovatebot/pep440';
import type { PackageRequest, PythonFile, PythonListing } from '../../contract.ts';
import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { unlessKilled } from '../../shell/processes.ts';
import { decode } from '../../shell/text.ts';
import { readWheel } from './archives.ts';
import { buildArchive, NEEDS_COMPILER } from './build.ts';
import { Refusal, type Distribution } from './distribution.ts';
import { describeFile, PYTHON_VERSION, type Format } from './platform.ts';
import { allows, type Requirement } from './requirement.ts';

export interface Release extends PythonFile {
  version: string;
  format?: Format;
}

export interface Preferences {
  prereleases?: boolean;
  wheelsOnly?: boolean;
  /** Versions to try first, as from a lockfile. */
  locked?: Map<string, string>;
}

const FORMATS: (Format | undefined)[] = ['wasm wheel', 'pure wheel', 'source', undefined];

const isPrerelease = (version: string): boolean => explain(version)?.is_prerelease ?? false;

function remembered<Value>(known: Map<string, Value>, key: string, make: () => Value): Value {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

/** What the index has, through the harness. Nothing is asked for twice. */
export class Catalog {
  readonly #call: Call;
  readonly #preferences: Preferences;
  readonly #listings = new Map<string, Promise<PythonListing & { releases: Release[] }>>();
  readonly #loaded = new Map<string, Promise<Distribution>>();

  constructor(call: Call, preferences: Preferences) {
    this.#call = call;
    this.#preferences = preferences;
  }

  /** The files worth trying for all these requirements of one package, the best first. */
  async candidates(name: string, requirements: Requirement[]): Promise<Release[]> {
    const { prereleases, wheelsOnly, locked } = this.#preferences;
    const { releases } = await this.#listing(name);
    const fitting = this.#fitting(releases, requirements).filter(({ format }) => format);
    const asksForEarly = prereleases || requirements.some(({ range }) => /\d(a|b|rc|\.?dev)/.test(range));
    const stable = fitting.filter(({ version }) => asksForEarly || !isPrerelease(version));
    const usual = stable.length > 0 ? stable : fitting;

    // Where there are builds for WebAssembly, even an older or an early one beats compiling.
    const built = (await this.hasWasmWheels(name)) ? [...usual, ...fitting] : [];
    const ordered = [...built.filter(({ format }) => format !== 'source'), ...usual].filter(
      ({ format }) => !wheelsOnly || format !== 'source',
    );
    const pinned = locked?.get(name);
    const best = new Map<string, Release>();
    for (const release of [...ordered.filter(({ version }) => version === pinned), ...ordered])
      if (!best.has(release.version)) best.set(release.version, release);
    return [...best.values()];
  }

  async hasWasmWheels(name: string): Promise<boolean> {
    return (await this.#listing(name)).releases.some(({ format }) => format === 'wasm wheel');
  }

  /** Why there is no candidate. `isNative` tells a release that cannot run here from one that does not exist. */
  async absence(name: string, requirements: Requirement[]): Promise<{ reason: string; isNative: boolean }> {
    const { releases, index, problem } = await this.#listing(name);
    const isNative = this.#fitting(releases, requirements).length > 0;
    const unhashed = requirements.map((each) => ({ ...each, hashes: undefined }));
    const versions = [...new Set(releases.map(({ version }) => version))].slice(0, 8).join(', ');
    const reason = isNative
      ? NEEDS_COMPILER
      : this.#fitting(releases, unhashed).length > 0
        ? 'none of its files has one of the hashes that are required'
        : versions
          ? `no such version is in the index (its newest are ${versions})`
          : `the index at ${index} has no such package for Python ${PYTHON_VERSION}`;
    return { reason: problem ? `${reason}. ${problem.replace(/\.$/, '')}` : reason, isNative };
  }

  load(name: string, { filename, format, version }: Release): Promise<Distribution> {
    return remembered(this.#loaded, filename, async () => {
      const bytes = await this.#fetch({ kind: 'python-file', name, filename });
      const found = format === 'source' ? await buildArchive(this.#call, bytes, name) : readWheel(bytes);
      if (found.name !== name || !valid(found.version) || !eq(found.version, version))
        throw new Refusal(`${filename} holds ${found.title} ${found.version}`);
      return found;
    });
  }

  #fitting(releases: Release[], requirements: Requirement[]): Release[] {
    const isPinned = requirements.some(({ range }) => /^===?[^*,]+$/.test(range));
    return releases.filter(
      ({ version, yanked, sha256 = '' }) =>
        (isPinned || !yanked) &&
        requirements.every(
          ({ range, hashes }) => allows(range, version) && (hashes?.includes(sha256) ?? true),
        ),
    );
  }

  #listing(name: string): Promise<PythonListing & { releases: Release[] }> {
    return remembered(this.#listings, name, async () => {
      const listing: PythonListing = JSON.parse(decode(await this.#fetch({ kind: 'python-listing', name })));
      const releases = listing.files.flatMap((file): Release[] => {
        const [described, range = ''] = [describeFile(file.filename), file.requiresPython];
        const suitsPython = !validRange(range) || allows(range, PYTHON_VERSION);
        return described && valid(described.version) && suitsPython ? [{ ...file, ...described }] : [];
      });
      releases.sort(
        (a, b) =>
          (a.version === b.version ? 0 : rcompare(a.version, b.version)) ||
          FORMATS.indexOf(a.format) - FORMATS.indexOf(b.format),
      );
      return { ...listing, releases };
    });
  }

  async #fetch(request: PackageRequest): Promise<Uint8Array> {
    const { signal, system } = this.#call;
    if (!system.runtime.fetchPackage) throw new Failure('packages cannot be downloaded from here');
    await this.#call.yieldToEventLoop();
    return unlessKilled(signal, system.runtime.fetchPackage(request));
  }
}
