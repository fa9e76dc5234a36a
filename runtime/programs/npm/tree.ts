import * as z from 'zod/mini';
import { Failure } from '../../shell/errors.ts';
import { entriesOf, orMissing } from '../../shell/files.ts';
import type { ShellFs } from '../../shell/host.ts';
import { baseName, joinPath, relativePath } from '../../shell/paths.ts';
import { Manifest, readManifest } from './project.ts';

const flag = z.optional(z.boolean());

/** A package as package-lock.json records it. */
export const Entry = z.extend(Manifest, {
  resolved: z.optional(z.string()),
  integrity: z.optional(z.string()),
  link: flag,
  dev: flag,
  optional: flag,
  devOptional: flag,
  peer: flag,
  inBundle: flag,
  hasInstallScript: flag,
});
export type Entry = z.infer<typeof Entry>;

/** Packages by their place, such as 'node_modules/a/node_modules/b'. The project itself is ''. */
export type Tree = Map<string, Entry>;

const RECORDED =
  `version dependencies devDependencies optionalDependencies peerDependencies peerDependenciesMeta bundleDependencies
  acceptDependencies funding engines os cpu libc license hasInstallScript bin deprecated workspaces`.split(
    /\s+/,
  );
const PACKAGE_NAME = /^(@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/;

export function checkName(name: string): string {
  if (!PACKAGE_NAME.test(name)) throw new Failure(`'${name}' is not a valid package name`);
  return name;
}

export const isInstalled = (place: string): boolean => /(^|\/)node_modules\//.test(place);
export const nameAt = (place: string): string => place.replace(/^(.*\/)?node_modules\//, '');
export const slotIn = (place: string, name: string): string => joinPath(place, `node_modules/${name}`);

/** The place that `require(name)` finds from another place. */
export function lookUp(tree: Tree, from: string, name: string): string | undefined {
  if (tree.has(slotIn(from, name))) return slotIn(from, name);
  return from === '' ? undefined : lookUp(tree, from.slice(0, Math.max(0, from.lastIndexOf('/'))), name);
}

/** An object with its keys in npm's order. */
export function byName<T>(entries: Iterable<[string, T]>): Record<string, T> {
  return Object.fromEntries([...entries].sort(([a], [b]) => a.localeCompare(b, 'en')));
}

/** The package or folder whose node_modules is searched next after this place's own. */
export function parentOf(tree: Tree, place: string): string | undefined {
  if (place === '') return undefined;
  const above = place.slice(0, Math.max(0, place.lastIndexOf('/')));
  return above === '' || tree.has(above) ? above : parentOf(tree, above);
}

/** The fields of a package.json that a lockfile keeps, in the form that it keeps them. */
export function entryOf(manifest: Manifest): Entry {
  const {
    name = '',
    bin,
    funding,
    license,
    scripts = {},
    dependencies = {},
    optionalDependencies = {},
  } = manifest;
  const binaries = Object.entries(typeof bin === 'string' ? { [name]: bin } : (bin ?? {}));
  const bundled = manifest.bundleDependencies ?? manifest.bundledDependencies;
  const all: Manifest = {
    ...manifest,
    bin: Object.fromEntries(
      binaries.map(([command, file]) => [baseName(command), file.replace(/^\.\//, '')]),
    ),
    funding: typeof funding === 'string' ? { url: funding } : funding,
    license: Object(license).type ?? license,
    dependencies: byName(
      Object.entries(dependencies).filter(([other]) => !Object.hasOwn(optionalDependencies, other)),
    ),
    bundleDependencies: bundled === true ? Object.keys(dependencies) : bundled,
    hasInstallScript:
      manifest.hasInstallScript || !!(scripts.preinstall ?? scripts.install ?? scripts.postinstall),
  };
  const isEmpty = (value: unknown): boolean =>
    !value || (typeof value === 'object' && Object.keys(value).length === 0);
  return Object.fromEntries(
    RECORDED.map((key) => [key, isEmpty(all[key]) && key !== 'devDependencies' ? undefined : all[key]]),
  );
}

/** A published package as it is recorded under this name, which may be an alias. */
export function packageEntry(name: string, manifest: Manifest): Entry {
  const { devDependencies: _dev, ...entry } = entryOf(manifest);
  return { name: manifest.name === name ? undefined : manifest.name, ...entry };
}

/** What really lies in node_modules, below each of these places. */
export async function readInstalled(fs: ShellFs, root: string, places = ['']): Promise<Tree> {
  const tree: Tree = new Map();
  async function scan(folder: string): Promise<void> {
    for (const { name, kind } of (await orMissing(entriesOf(fs, joinPath(root, folder)))) ?? []) {
      const place = joinPath(folder, name);
      const path = joinPath(root, place);
      if (name.startsWith('.') || kind === 'file') continue;
      if (kind === 'symlink')
        tree.set(place, {
          resolved: relativePath(root, (await orMissing(fs.realpath(path))) ?? path),
          link: true,
        });
      else if (name.startsWith('@')) await scan(place);
      else {
        tree.set(place, packageEntry(nameAt(place), (await orMissing(readManifest(fs, path))) ?? {}));
        await scan(joinPath(place, 'node_modules'));
      }
    }
  }
  for (const place of places) await scan(joinPath(place, 'node_modules'));
  return tree;
}
