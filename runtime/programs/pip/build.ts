import type { Call } from '../../shell/call.ts';
import { baseName, folderOf, isWithin, resolvePath } from '../../shell/paths.ts';
import { encode, joinLines } from '../../shell/text.ts';
import { unpack } from './archives.ts';
import { distributionOf, infoFolderOf, Refusal, type Distribution, type Files } from './distribution.ts';
import { readProject, type Project } from './project.ts';
import { parsePyproject } from './pyproject.ts';
import { textIn, treeOfArchive, treeOfFolder, type SourceTree } from './source-tree.ts';

const NATIVE_SOURCE = /\.(c|cc|cpp|cxx|pyx|rs|f|f90|so|pyd)$/;
const NATIVE_BACKEND = /^(maturin|mesonpy|scikit_build|py_build_cmake|sipbuild)/;
const BUILDS_EXTENSIONS = /ext[_-]modules|Extension\(|cythonize|rust_extensions|cffi_modules/;
/** How a setup.py says that it goes on where its extensions do not compile. */
const OPTIONAL_EXTENSIONS =
  /optional\s*=\s*true|except\b.*(Compile|BuildFailed|ExecError|PlatformError|ext_errors)|PURE_PYTHON|(NO|DISABLE)_\w*(EXT|CYTHON|SPEEDUPS)/i;

export const NEEDS_COMPILER = 'it has compiled code, no wheel for WebAssembly and no pure-Python fallback';

function wheelOf(project: Project, files: Files, origin?: object): Distribution {
  const { name, version, summary, requires, extras, entryPoints, modules } = project;
  const metadata = joinLines([
    'Metadata-Version: 2.1',
    `Name: ${name}`,
    `Version: ${version}`,
    ...(summary ? [`Summary: ${summary.replace(/\s+/g, ' ')}`] : []),
    ...extras.map((extra) => `Provides-Extra: ${extra}`),
    ...requires.map((line) => `Requires-Dist: ${line}`),
  ]);
  const distribution = distributionOf(metadata);
  const info = {
    METADATA: metadata,
    'top_level.txt': joinLines([...modules.keys()]),
    'entry_points.txt': entryPoints,
    'direct_url.json': JSON.stringify(origin),
  };
  for (const [file, text] of Object.entries(info))
    if (text) files.set(`${infoFolderOf(distribution)}/${file}`, encode(text));
  return { ...distribution, files };
}

async function pythonFilesOf(tree: SourceTree, { modules }: Project): Promise<Files> {
  const files: Files = new Map();
  for (const [name, place] of modules) {
    for (const path of tree.paths.filter((each) => isWithin(place, each) || each === `${place}.py`)) {
      const bytes = NATIVE_SOURCE.test(path) ? undefined : await tree.read(path);
      if (bytes) files.set(name + path.slice(place.length), bytes);
    }
  }
  return files;
}

/** Whether the package's own code imports each of these inside a `try`. */
async function guardsEach(tree: SourceTree, sources: string[]): Promise<boolean> {
  const code = await Promise.all(
    tree.paths.filter((path) => path.endsWith('.py')).map((path) => textIn(tree, path)),
  );
  const guarded = code
    .flatMap((text) => text?.match(/\btry:\s*(?:(?:from|import) .*\s*)+(?=except)/g) ?? [])
    .join();
  const names = new Set(guarded.match(/\w+/g));
  return sources.length > 0 && sources.every((path) => names.has(baseName(path).replace(/\..*/, '')));
}

/** The Python half of a source archive, where that is all there is or can stand alone. */
export async function buildArchive(call: Call, bytes: Uint8Array, name: string): Promise<Distribution> {
  const tree = treeOfArchive(call, unpack(bytes));
  const backend = parsePyproject(await tree.read('pyproject.toml'))['build-system']?.['build-backend'] ?? '';
  const scripts = await Promise.all(['setup.py', 'pyproject.toml'].map((path) => textIn(tree, path)));
  const sources = tree.paths.filter(
    (path) => NATIVE_SOURCE.test(path) && !/^(tests?|docs?|examples?)\//.test(path),
  );
  const isNative = sources.length > 0 || BUILDS_EXTENSIONS.test(scripts.join());
  const mayFallBack = async (): Promise<boolean> =>
    OPTIONAL_EXTENSIONS.test(scripts.join('\n')) || guardsEach(tree, sources);
  if (NATIVE_BACKEND.test(backend) || (isNative && !(await mayFallBack()))) throw new Refusal(NEEDS_COMPILER);

  const project = await readProject(tree, name);
  if (project.modules.size === 0 && (isNative || project.requires.length === 0))
    throw new Refusal(isNative ? NEEDS_COMPILER : 'its source archive holds no Python package');
  return { ...wheelOf(project, await pythonFilesOf(tree, project)), needsTrial: isNative };
}

/** An editable install is a `.pth` file, which puts the project's own folders on the path. */
export async function buildFolder(call: Call, folder: string, editable: boolean): Promise<Distribution> {
  const tree = await treeOfFolder(call, folder);
  const project = await readProject(
    tree,
    baseName(folder)
      .replace(/[^a-z\d]+/gi, ' ')
      .trim()
      .replaceAll(' ', '-') || 'project',
  );
  const origin = { url: `file://${folder}`, dir_info: editable ? { editable } : {} };
  if (!editable) return wheelOf(project, await pythonFilesOf(tree, project), origin);
  const roots = [...project.modules.values()].map((path) => resolvePath(folder, folderOf(path)));
  const paths = joinLines([...new Set(roots.length > 0 ? roots : [folder])]);
  return wheelOf(project, new Map([[`__editable__.${project.name}.pth`, encode(paths)]]), origin);
}
