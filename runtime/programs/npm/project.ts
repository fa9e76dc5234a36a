import * as z from 'zod/mini';
import { withoutBom } from '../../../common/encodings.ts';
import type { Call } from '../../shell/call.ts';
import { Failure, reasonOf } from '../../shell/errors.ts';
import { readTextIfThere } from '../../shell/files.ts';
import type { ShellFs } from '../../shell/host.ts';
import { ancestorsOf, joinPath } from '../../shell/paths.ts';
import { encode } from '../../shell/text.ts';

/** Old packages hold all sorts of things in these fields. What makes no sense counts as absent, as it does for npm. */
const lenient = <T extends z.ZodMiniType>(schema: T): z.ZodMiniCatch<z.ZodMiniOptional<T>> =>
  z.catch(z.optional(schema), undefined);
const text = lenient(z.string());
const table = lenient(z.record(z.string(), z.string()));
const list = lenient(z.array(z.string()));

export const Manifest = z.looseObject({
  name: text,
  version: text,
  scripts: table,
  bin: lenient(z.union([z.string(), z.record(z.string(), z.string())])),
  dependencies: table,
  devDependencies: table,
  optionalDependencies: table,
  peerDependencies: table,
  peerDependenciesMeta: lenient(z.record(z.string(), z.looseObject({ optional: z.optional(z.boolean()) }))),
  os: list,
  cpu: list,
  libc: list,
});
export type Manifest = z.infer<typeof Manifest>;

export interface Project {
  root: string;
  manifest: Manifest;
}

export async function readJson(fs: ShellFs, path: string): Promise<unknown> {
  const source = await readTextIfThere(fs, path);
  try {
    return source === undefined ? undefined : JSON.parse(withoutBom(source));
  } catch (error) {
    throw new Failure(`${path} is not valid JSON: ${reasonOf(error)}`);
  }
}

/** Keeps the indentation and line ends that the file has. A new file takes those of `model`. */
export async function writeJson(fs: ShellFs, path: string, value: unknown, model = path): Promise<void> {
  const before = (await readTextIfThere(fs, path)) ?? (await readTextIfThere(fs, model)) ?? '';
  const json = `${JSON.stringify(value, null, /^[ \t]+(?=")/m.exec(before)?.[0] ?? 2)}\n`;
  const after = before.includes('\r\n') ? json.replaceAll('\n', '\r\n') : json;
  if (after !== before) await fs.writeFile(path, encode(after));
}

export async function readManifest(fs: ShellFs, folder: string): Promise<Manifest | undefined> {
  const path = joinPath(folder, 'package.json');
  const json = await readJson(fs, path);
  if (json === undefined) return undefined;
  const parsed = Manifest.safeParse(json);
  if (!parsed.success) throw new Failure(`${path} must hold a JSON object`);
  // The file's own order of keys comes first, so that saving it moves nothing.
  return Object.assign(
    {},
    json,
    Object.fromEntries(Object.entries(parsed.data).filter(([, value]) => value !== undefined)),
  );
}

/** The nearest package.json at or above the folder. */
export async function findProject(fs: ShellFs, folder: string): Promise<Project | undefined> {
  for (const root of ancestorsOf(folder)) {
    const manifest = await readManifest(fs, root);
    if (manifest) return { root, manifest };
  }
  return undefined;
}

export async function requireProject(call: Call, folder: string): Promise<Project> {
  const project = await findProject(call.fs, folder);
  if (!project)
    throw new Failure(`there is no package.json in ${folder} or above it. Create one with npm init -y.`, 254);
  return project;
}

/** PATH with the binaries of this project, and of those around it, first. */
export function pathWithBinaries(call: Call, folder: string): string {
  return [
    ...ancestorsOf(folder).map((ancestor) => joinPath(ancestor, 'node_modules/.bin')),
    call.env.PATH ?? '/usr/bin',
  ].join(':');
}
