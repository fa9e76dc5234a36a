import { parse } from 'smol-toml';
import * as z from 'zod/mini';
import { readableText } from '../../../common/encodings.ts';
import { messageOf } from '../../../common/errors.ts';
import { normalName } from '../../../common/python-names.ts';
import { Failure } from '../../shell/errors.ts';

const maybe = z.optional;
const Texts = z.array(z.string());
const table = <Value extends z.ZodMiniType>(
  value: Value,
): z.ZodMiniOptional<z.ZodMiniRecord<z.ZodMiniString, Value>> => maybe(z.record(z.string(), value));
/** A tool's own settings have many forms. One that is not understood here is passed over. */
const lenient = <Value extends z.ZodMiniType>(value: Value): z.ZodMiniCatch<z.ZodMiniOptional<Value>> =>
  z.catch(maybe(value), undefined);

const FromFiles = z.object({ file: maybe(z.union([z.string(), Texts])), attr: maybe(z.string()) });
const Origin = z.object({ git: maybe(z.string()), url: maybe(z.string()), path: maybe(z.string()) });
type Origin = z.infer<typeof Origin>;
const PoetrySource = z.extend(Origin, {
  version: maybe(z.string()),
  extras: maybe(Texts),
  optional: maybe(z.boolean()),
  markers: maybe(z.string()),
  python: maybe(z.string()),
});
const PoetryList = table(z.union([z.string(), PoetrySource, z.array(PoetrySource)]));

const Pyproject = z.object({
  'build-system': maybe(z.object({ 'build-backend': maybe(z.string()) })),
  project: maybe(
    z.object({
      name: maybe(z.string()),
      version: maybe(z.string()),
      description: maybe(z.string()),
      dynamic: maybe(Texts),
      dependencies: maybe(Texts),
      'optional-dependencies': table(Texts),
      scripts: table(z.string()),
      'entry-points': table(z.record(z.string(), z.string())),
    }),
  ),
  'dependency-groups': table(z.array(z.union([z.string(), z.object({ 'include-group': z.string() })]))),
  /** Of a script's inline metadata. */
  dependencies: lenient(Texts),
  tool: maybe(
    z.object({
      uv: lenient(
        z.object({
          'dev-dependencies': maybe(Texts),
          sources: table(z.union([Origin, z.array(Origin)])),
          workspace: maybe(z.object({ members: maybe(Texts), exclude: maybe(Texts) })),
        }),
      ),
      setuptools: lenient(
        z.object({
          'package-dir': table(z.string()),
          'py-modules': maybe(Texts),
          packages: maybe(z.union([Texts, z.object({ find: z.object({ where: maybe(Texts) }) })])),
          dynamic: lenient(
            z.object({
              version: maybe(FromFiles),
              dependencies: maybe(FromFiles),
              'optional-dependencies': table(FromFiles),
            }),
          ),
        }),
      ),
      hatch: lenient(
        z.object({
          version: maybe(z.object({ path: maybe(z.string()) })),
          build: lenient(z.object({ targets: z.object({ wheel: z.object({ packages: Texts }) }) })),
        }),
      ),
      poetry: lenient(
        z.object({
          name: maybe(z.string()),
          version: maybe(z.string()),
          packages: maybe(z.array(z.object({ include: z.string(), from: maybe(z.string()) }))),
          dependencies: PoetryList,
          'dev-dependencies': PoetryList,
          group: table(z.object({ dependencies: PoetryList })),
          extras: table(Texts),
          scripts: lenient(z.record(z.string(), z.string())),
        }),
      ),
    }),
  ),
});
export type Pyproject = z.infer<typeof Pyproject>;

export function parseToml(bytes: Uint8Array | string, file: string): unknown {
  try {
    return parse(typeof bytes === 'string' ? bytes : readableText(bytes));
  } catch (error) {
    throw new Failure(`${file} is not valid TOML: ${messageOf(error).trimEnd()}`);
  }
}

export function parsePyproject(bytes: Uint8Array | string = '', file = 'pyproject.toml'): Pyproject {
  const { data, error } = Pyproject.safeParse(parseToml(bytes, file));
  if (data) return data;
  throw new Failure(`${file} has the wrong kind of value at ${error.issues[0]?.path.join('.')}.`);
}

/** Poetry's `^1.2` and `~1.2` as the ranges that they stand for. */
function rangeOfPoetry(constraint: string): string {
  // A choice of ranges cannot be said in a requirement, and the last is the newest.
  const parts =
    constraint
      .split(/\|+/)
      .at(-1)
      ?.match(/[<>=!~^]*\s*\d[^\s,]*/g) ?? [];
  return parts
    .map((part) => {
      const [, sign, version = ''] = /^(\^|~(?!=))\s*(.*)/.exec(part) ?? [];
      if (!sign) return /^\d/.test(part) ? `==${part}` : part;
      const numbers = version.split('.').map((each) => parseInt(each));
      const fixed = sign === '^' ? numbers.findIndex(Boolean) : 1;
      const kept = numbers.slice(0, fixed < 0 ? undefined : fixed + 1);
      return `>=${version},<${kept.with(-1, (kept.at(-1) ?? 0) + 1).join('.')}`;
    })
    .join(',');
}

/** Poetry's table as requirements. `only` picks the optional ones of an extra. */
export function linesOfPoetry(list: z.infer<typeof PoetryList> = {}, only?: string[]): string[] {
  return Object.entries(list).flatMap(([name, given]) =>
    [given].flat().flatMap((each) => {
      const source = typeof each === 'string' ? { version: each } : each;
      if (name === 'python' || (only ? !only.includes(name) : source.optional)) return [];
      const url = source.git ?? source.url;
      const pythons = rangeOfPoetry(source.python ?? '').match(/[^,]+/g) ?? [];
      const markers = [
        ...pythons.map((range) => range.replace(/^(\D+)(.*)/, 'python_full_version $1 "$2"')),
        ...(source.markers ? [`(${source.markers})`] : []),
      ];
      const extras = source.extras ? `[${source.extras.join()}]` : '';
      const range = url ? ` @ ${url}` : rangeOfPoetry(source.version ?? '');
      return `${name}${extras}${range}${markers.length > 0 ? `; ${markers.join(' and ')}` : ''}`;
    }),
  );
}

export function poetrySourcesOf(poetry: NonNullable<Pyproject['tool']>['poetry']): Origin[] {
  const groups = Object.values(poetry?.group ?? {}).map(({ dependencies }) => dependencies);
  return [poetry?.dependencies, poetry?.['dev-dependencies'], ...groups]
    .flatMap((list) => Object.values(list ?? {}).flat())
    .filter((source) => typeof source !== 'string');
}

/** Pipenv's tables have the same form as Poetry's. */
export function linesOfPipfile(bytes: Uint8Array | string = ''): string[] {
  const lists = z.object({ packages: lenient(PoetryList), 'dev-packages': lenient(PoetryList) });
  return Object.values(lists.parse(parseToml(bytes, 'Pipfile'))).flatMap((list) => linesOfPoetry(list));
}

/** A requirement that uv would take from git or a URL says so, or else the index's package of that name would do. */
export function withOrigin({ tool }: Pyproject, line: string): string {
  const [, name = '', marker = ''] = /^\s*([\w.-]*)[^;]*(.*)/s.exec(line) ?? [];
  const [, source] =
    Object.entries(tool?.uv?.sources ?? {}).find(([key]) => normalName(key) === normalName(name)) ?? [];
  const [url] = [source ?? []].flat().flatMap(({ git, url }) => git ?? url ?? []);
  return url ? `${name} @ ${url} ${marker}` : line;
}

/** The requirements that only the project's developers need, by group. uv's and Poetry's own forms count too. */
export function groupsOf(pyproject: Pyproject): Map<string, string[]> {
  const { 'dependency-groups': standard = {}, tool: { uv, poetry } = {} } = pyproject;
  const linesOf = (name: string, above: string[]): string[] =>
    (above.includes(name) ? [] : (standard[name] ?? [])).flatMap((item) =>
      typeof item === 'string' ? item : linesOf(item['include-group'], [...above, name]),
    );
  const groups = new Map<string, string[]>();
  const add = (name: string, lines: string[]): unknown =>
    groups.set(normalName(name), [
      ...(groups.get(normalName(name)) ?? []),
      ...lines.map((line) => withOrigin(pyproject, line)),
    ]);
  for (const name of Object.keys(standard)) add(name, linesOf(name, []));
  for (const [name, { dependencies }] of Object.entries(poetry?.group ?? {}))
    add(name, linesOfPoetry(dependencies));
  add('dev', [...(uv?.['dev-dependencies'] ?? []), ...linesOfPoetry(poetry?.['dev-dependencies'])]);
  return groups;
}
