import compare from 'semver/functions/compare.js';
import satisfies from 'semver/functions/satisfies.js';
import { TEMP_FOLDER } from '../../../contract.ts';
import type { Call } from '../../../shell/call.ts';
import { Failure, reasonOf, throwIfKilled } from '../../../shell/errors.ts';
import { isFolder } from '../../../shell/files.ts';
import { Releases } from '../releases.ts';
import { resolveTree } from '../resolve.ts';
import { changesBetween, unpackTree } from '../unpack.ts';
import { hasThreads, type PackageFacts, rootOf, type Substitute, substituteFor } from './table.ts';

/** A binding must match its package exactly. A whole replacement that skipped a release may be the nearest compatible one. */
async function versionOf({ name, version, files }: Substitute, releases: Releases): Promise<string> {
  const published = Object.keys((await releases.metadata(name)).versions);
  if (published.includes(version) || /^\d+$/.test(version) || !files) return version;
  const nearest =
    published
      .filter((other) => satisfies(version, `^${other}`))
      .sort(compare)
      .at(-1) ?? published.filter((other) => satisfies(other, `^${version}`)).sort(compare)[0];
  return nearest ?? version;
}

async function unpack(call: Call, substitute: Substitute, releases: Releases): Promise<void> {
  const { fs } = call;
  const manifest = { dependencies: { [substitute.name]: await versionOf(substitute, releases) } };
  // It is mounted only when it is whole, since other processes may be looking for it, or fetching it too.
  const draft = `${TEMP_FOLDER}/.substitute-${Math.random().toString(36).slice(2)}`;
  const project = { root: draft, manifest };
  const tree = await resolveTree(call, { project, source: releases, ignored: ['optional'] });
  try {
    await unpackTree(call, draft, tree, changesBetween(new Map(), tree), releases);
    await fs.mount?.(draft, rootOf(substitute));
  } catch (error) {
    await fs.rm(draft, { recursive: true, force: true });
    if (!(await isFolder(fs, rootOf(substitute)))) throw error;
  }
}

/** Puts in place what runs instead of this package's native code, if anything does. */
export async function installSubstitute(call: Call, native: PackageFacts): Promise<void> {
  const substitute = substituteFor(native);
  if (!substitute || (await isFolder(call.fs, rootOf(substitute)))) return;
  try {
    // One that was used before comes from the cache, with no network and so with no question.
    await unpack(call, substitute, new Releases(call, { cachedOnly: true })).catch(() =>
      unpack(call, substitute, new Releases(call)),
    );
  } catch (error) {
    throwIfKilled(call.signal);
    throw new Failure(
      `${native.name} is native code, and ${substitute.name}@${substitute.version}, which runs in its place, could not be fetched: ${reasonOf(error)}`,
    );
  }
}

/** Fetches ahead what these packages would ask for. One that fails is tried again, and reported, when it is needed. */
export async function prefetchSubstitutes(call: Call, packages: PackageFacts[]): Promise<void> {
  const natives = new Map<string, PackageFacts>();
  for (const native of packages) {
    const substitute = substituteFor(native);
    if (substitute && (hasThreads() || !substitute.needsThreads)) natives.set(rootOf(substitute), native);
  }
  await Promise.allSettled([...natives.values()].map((native) => installSubstitute(call, native)));
}
