import compareLoose from 'semver/functions/compare-loose.js';
import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import type { Options } from '../../shell/options.ts';
import { baseName, joinPath } from '../../shell/paths.ts';
import { readManifest, requireProject, writeJson } from './project.ts';
import { fulfils, Releases, splitSpec } from './releases.ts';
import { edgesOf } from './graph.ts';
import { entryOf, lookUp, readInstalled } from './tree.ts';

type Query = (call: Call, words: string[], options: Options) => Promise<void>;
type Json = Record<string, unknown>;

const isObject = (value: unknown): value is Json => typeof value === 'object' && value !== null;
const valueAt = (json: unknown, path: string): unknown =>
  path.split('.').reduce((value, key) => (isObject(value) ? value[key] : undefined), json);

export const list: Query = async (call, names, options) => {
  const { root, manifest } = await requireProject(call, call.path(options.get('prefix') ?? '.'));
  if (options.has('json', 'g'))
    throw new Failure('ls --json and ls -g are not supported in this sandbox; read package-lock.json');
  const tree = (await readInstalled(call.fs, root)).set('', entryOf(manifest));
  const maxDepth = options.integer('depth') ?? (options.has('a') || names.length > 0 ? Infinity : 0);
  const expanded = new Set<string>();
  function linesBelow(from: string, depth: number): string[] {
    const branches = edgesOf(tree.get(from) ?? {}).flatMap(({ name, spec, kind }) => {
      const place = lookUp(tree, from, name);
      const entry = place === undefined ? undefined : tree.get(place);
      if ((!entry && kind.startsWith('optional')) || (kind === 'dev' && options.all('omit').includes('dev')))
        return [];
      const fits = entry && (entry.link || fulfils(entry, name, spec));
      const repeated =
        place !== undefined &&
        (expanded.has(place) ||
          (from !== '' &&
            place === `node_modules/${name}` &&
            edgesOf(tree.get('') ?? {}).some((edge) => edge.name === name)));
      if (place && !repeated) expanded.add(place);
      const below = place && !repeated && depth < maxDepth ? linesBelow(place, depth + 1) : [];
      if (names.length > 0 && !names.includes(name) && below.length === 0) return [];
      if (!fits) call.status = 1;
      const label = !entry
        ? `UNMET DEPENDENCY ${name}@${spec}`
        : entry.link
          ? `${name} -> ./${entry.resolved}`
          : `${name}@${entry.version}`;
      return [
        {
          label: label + (repeated ? ' deduped' : '') + (entry && !fits ? ` invalid: "${spec}"` : ''),
          below,
        },
      ];
    });
    return branches.flatMap(({ label, below }, index) => {
      const isLast = index === branches.length - 1;
      return [
        `${isLast ? '└' : '├'}─${below.length > 0 ? '┬' : '─'} ${label}`,
        ...below.map((line) => (isLast ? '  ' : '│ ') + line),
      ];
    });
  }
  const lines = linesBelow('', 0);
  if (lines.length === 0 && names.length > 0) call.status = 1;
  await call.printLines([
    `${manifest.name ?? baseName(root)}@${manifest.version ?? ''} ${root}`,
    ...(lines.length > 0 ? lines : ['└── (empty)']),
    '',
  ]);
};

export const init: Query = async (call) => {
  const defaults = {
    name: baseName(call.cwd)
      .toLowerCase()
      .replace(/[^\w.-]+/g, '-'),
    version: '1.0.0',
    main: 'index.js',
    scripts: { test: 'echo "Error: no test specified" && exit 1' },
    keywords: [],
    author: '',
    license: 'ISC',
    description: '',
  };
  const manifest = { ...defaults, ...(await readManifest(call.fs, call.cwd)) };
  await writeJson(call.fs, call.path('package.json'), manifest);
  await call.print(`Wrote to ${call.path('package.json')}:\n\n${JSON.stringify(manifest, null, 2)}\n\n`);
};

/** `npm pkg get`, `set` and `delete`. */
export const edit: Query = async (call, [action, ...words], options) => {
  const { root, manifest } = await requireProject(call, call.path(options.get('prefix') ?? '.'));
  if (action === 'get') {
    const [only] = words;
    const shown =
      words.length > 1
        ? Object.fromEntries(words.map((path) => [path, valueAt(manifest, path)]))
        : only
          ? valueAt(manifest, only)
          : manifest;
    return call.printLines([JSON.stringify(shown ?? {}, null, 2)]);
  }
  for (const word of words) {
    const [, path = '', text] = /^([^=[]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (
      path === '' ||
      /__proto__|constructor/.test(path) ||
      action !== (text === undefined ? 'delete' : 'set')
    )
      throw new Failure('usage: npm pkg get KEY | set KEY.KEY=VALUE | delete KEY');
    const keys = path.split('.');
    const last = keys.pop() ?? '';
    const parent = keys.reduce<unknown>(
      (value, key) => (isObject(value) ? (value[key] ??= action === 'set' ? {} : undefined) : undefined),
      manifest,
    );
    if (isObject(parent)) parent[last] = text !== undefined && options.has('json') ? JSON.parse(text) : text;
    else if (action === 'set') throw new Failure(`${keys.join('.')} is not an object`);
  }
  await writeJson(call.fs, joinPath(root, 'package.json'), manifest);
};

export const view: Query = async (call, [spec = '', ...fields], options) => {
  const { name, range } = splitSpec(spec);
  const releases = new Releases(call);
  const metadata = await releases.metadata(name, 'full');
  const facts = {
    ...(await releases.release(name, range, 'full')),
    'dist-tags': metadata['dist-tags'],
    versions: Object.keys(metadata.versions).sort(compareLoose),
  };
  for (const field of fields.length > 0 ? fields : ['name', 'version', 'dist-tags']) {
    const value = valueAt(facts, field);
    if (value === undefined) continue;
    await call.printLines([
      typeof value === 'string' && !options.has('json') ? value : JSON.stringify(value, null, 2),
    ]);
  }
};
