import { normalName } from '../../../common/python-names.ts';
import { baseName, folderOf, joinPath, resolvePath } from '../../shell/paths.ts';
import { parseHeaders, sectionsOf } from './distribution.ts';
import { linesOfPoetry, parsePyproject, type Pyproject } from './pyproject.ts';
import { textIn, type SourceTree } from './source-tree.ts';

/** What a build backend would find out about a project. None is run, so an install needs no build tools. */
export interface Project {
  name: string;
  version: string;
  summary?: string;
  /** Those of an extra say so in their marker. */
  requires: string[];
  extras: string[];
  entryPoints: string;
  /** Each top-level package or module, with its path in the project. */
  modules: Map<string, string>;
}

/** What one of a project's files says. Where several do, the first to speak decides. */
interface Declared extends Partial<Omit<Project, 'modules'>> {
  /** setuptools' `package_dir`: the folder of a package, or under '' that of all. */
  folders?: Record<string, string>;
  modules?: string[];
}

const NOT_A_LIBRARY =
  /^(tests?|testing|docs?|examples?|scripts|tools|bench\w*|build|dist|site|v?env|setup|conftest|noxfile|test_\w+|\w+_test)$/;

const nonEmpty = <Item>(list: Item[] | undefined): Item[] | undefined => (list?.length ? list : undefined);

/** setuptools writes an extra's own marker after a colon. */
function requiresOf(
  dependencies: string[],
  extras: [string, string[]][],
): Pick<Declared, 'requires' | 'extras'> {
  const marked = extras.flatMap(([key, lines]) =>
    lines.map((line) => {
      const [[extra, condition], [text, marker]] = [key.split(':'), line.split(';')];
      const markers = [condition, marker, extra && `extra == "${extra}"`].filter((each) => each?.trim());
      return `${text}; ${markers.map((each) => `(${each?.trim()})`).join(' and ')}`;
    }),
  );
  return {
    requires: [...dependencies, ...marked],
    extras: extras.flatMap(([key]) => key.split(':')[0] || []),
  };
}

async function fromPyproject({ project = {}, tool = {} }: Pyproject, tree: SourceTree): Promise<Declared> {
  const { setuptools = {}, hatch, poetry = {} } = tool;
  async function linesIn(source?: { file?: string | string[] }): Promise<string[]> {
    const texts = await Promise.all([source?.file ?? []].flat().map((file) => textIn(tree, file)));
    return texts.flatMap((text) => text?.replace(/(^|\s)#.*/gm, '').match(/^[a-z\d].*/gim) ?? []);
  }
  const extras = Object.entries(project['optional-dependencies'] ?? {});
  for (const [name, source] of Object.entries(setuptools.dynamic?.['optional-dependencies'] ?? {}))
    extras.push([name, await linesIn(source)]);
  for (const [name, only] of Object.entries(poetry.extras ?? {}))
    extras.push([name, linesOfPoetry(poetry.dependencies, only)]);
  const dependencies = project.dependencies ?? [
    ...(await linesIn(setuptools.dynamic?.dependencies)),
    ...linesOfPoetry(poetry.dependencies),
  ];
  const groups = { ...project['entry-points'], console_scripts: { ...poetry.scripts, ...project.scripts } };
  const entryPoints = Object.entries(groups).flatMap(([group, points]) => {
    const lines = Object.entries(points).map(([name, target]) => `${name} = ${target}\n`);
    return lines.length > 0 ? [`[${group}]\n`, ...lines] : [];
  });

  const paths = [
    ...(hatch?.build?.targets.wheel.packages ?? []),
    ...(poetry.packages ?? []).map(({ include, from = '' }) => joinPath(from, include)),
  ].filter((path) => /(^|\/)\w+\/?$/.test(path));
  const { packages } = setuptools;
  const where = Array.isArray(packages) ? undefined : packages?.find.where?.[0];
  const named = [...(Array.isArray(packages) ? packages : []), ...(setuptools['py-modules'] ?? [])];
  return {
    name: project.name ?? poetry.name,
    version: project.version ?? poetry.version ?? (await linesIn(setuptools.dynamic?.version))[0],
    summary: project.description,
    ...(dependencies.length + extras.length > 0 && requiresOf(dependencies, extras)),
    entryPoints: entryPoints.join('') || undefined,
    folders: {
      ...Object.fromEntries(paths.map((path) => [baseName(path), path])),
      ...(where && { '': where }),
      ...setuptools['package-dir'],
    },
    modules: nonEmpty([...named, ...paths.map(baseName)]),
  };
}

/** What the backend wrote into a source archive when it was published. */
async function fromArchive(tree: SourceTree): Promise<Declared> {
  const headers = parseHeaders((await textIn(tree, 'PKG-INFO')) ?? '');
  const info = tree.paths.find((path) => /^([^/]+\/)?[^/]+\.egg-info\/top_level\.txt$/.test(path));
  const read = async (name: string): Promise<string | undefined> =>
    info && textIn(tree, `${folderOf(info)}/${name}`);
  const [[, dependencies = []] = [], ...extras] = sectionsOf((await read('requires.txt')) ?? '');
  const requires = headers.get('requires-dist');
  return {
    name: headers.get('name')?.[0],
    version: headers.get('version')?.[0],
    summary: headers.get('summary')?.[0],
    ...(requires
      ? { requires, extras: headers.get('provides-extra') }
      : info && requiresOf(dependencies, extras)),
    entryPoints: await read('entry_points.txt'),
    folders: info ? { '': folderOf(folderOf(info)) } : {},
    modules: (await read('top_level.txt'))?.match(/\S+/g) ?? undefined,
  };
}

async function fromSetup(tree: SourceTree): Promise<Declared> {
  const { name, version, dependencies, extras, entryPoints, folders, modules } = await tree.setup();
  return {
    name: name ?? undefined,
    // setup.cfg may say `attr: package.__version__`.
    version: version?.match(/^\d.*/)?.[0],
    ...requiresOf(dependencies, Object.entries(extras)),
    entryPoints,
    folders,
    modules: nonEmpty(modules),
  };
}

function modulesOf(
  paths: string[],
  name: string,
  declared: string[] | undefined,
  folders: Record<string, string>,
): Project['modules'] {
  const tidy = (path: string): string => resolvePath('/', path).slice(1);
  const code = paths.filter((path) => path.endsWith('.py'));
  const has = (path: string): boolean =>
    code.some((each) => each === `${path}.py` || each.startsWith(`${path}/`));
  const own = normalName(name).replaceAll('-', '_');
  const isSrcLayout = has('src') && !paths.includes('src/__init__.py');
  const base = tidy(folders[''] ?? (isSrcLayout && !has(own) ? 'src' : has(`lib/${own}`) ? 'lib' : ''));

  function discovered(): string[] {
    const inside = code.flatMap((path) =>
      path.startsWith(joinPath(base, '')) ? tidy(path.slice(base.length)) : [],
    );
    const tops = [...new Set(inside.map((path) => path.replace(/\/.*|\.py$/, '')))];
    const libraries = tops.filter((top) => /^\w+$/.test(top) && !NOT_A_LIBRARY.test(top));
    const namesake = libraries.filter((top) => top.toLowerCase() === own);
    return base === '' && namesake.length > 0 ? namesake : libraries;
  }
  const tops = (declared ?? discovered()).map((module) => module.split(/[./]/)[0] ?? '');
  const placeOf = (top: string): string =>
    [folders[top], joinPath(base, top), `src/${top}`].map((path = '') => tidy(path)).find(has) ?? '';
  return new Map(tops.map((top): [string, string] => [top, placeOf(top)]).filter(([, path]) => path));
}

/** A version that the backend would read from the code. */
async function versionInCode(
  tree: SourceTree,
  { tool }: Pyproject,
  modules: Project['modules'],
): Promise<string | undefined> {
  const files = ['.py', '/__init__.py', '/__about__.py', '/_version.py', '/version.py', '/__version__.py'];
  const places = [...modules.values()].flatMap((path) => files.map((file) => path + file));
  for (const path of [tool?.hatch?.version?.path ?? [], places].flat()) {
    const found = /^(?:__version__|VERSION)\b[^\n"']*=\s*["'](\d[\w.+!-]*)["']/m.exec(
      (await textIn(tree, path)) ?? '',
    );
    if (found) return found[1];
  }
  return undefined;
}

export async function readProject(tree: SourceTree, fallbackName: string): Promise<Project> {
  const pyproject = parsePyproject(await tree.read('pyproject.toml'));
  const sources = [await fromPyproject(pyproject, tree), await fromArchive(tree)];
  const first = <Key extends keyof Declared>(key: Key): Declared[Key] | undefined =>
    sources.find((source) => source[key] !== undefined)?.[key];

  const isDynamic = pyproject.project?.dynamic?.includes('dependencies') ?? !sources[0]?.name;
  const hasSetup = tree.paths.some((path) => /^setup\.(py|cfg)$/.test(path));
  if (hasSetup && isDynamic && !first('requires')) sources.push(await fromSetup(tree));

  const name = first('name') ?? fallbackName;
  const folders = Object.assign({}, ...sources.toReversed().map((source) => source.folders));
  const modules = modulesOf(tree.paths, name, first('modules'), folders);
  return {
    name,
    version: first('version') ?? (await versionInCode(tree, pyproject, modules)) ?? '0.0.0',
    summary: first('summary'),
    requires: first('requires') ?? [],
    extras: first('extras') ?? [],
    entryPoints: first('entryPoints') ?? '',
    modules,
  };
}
