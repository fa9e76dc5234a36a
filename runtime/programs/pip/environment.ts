import { sha256 } from '@noble/hashes/sha2.js';
import { toBase64 } from '../../../common/bytes.ts';
import { PYTHON_PREFIX, PYTHON_SCRIPTS, SITE_PACKAGES } from '../../../common/python-paths.ts';
import type { Call } from '../../shell/call.ts';
import { isFolder, orMissing, readTextIfThere, writeWithFolders } from '../../shell/files.ts';
import type { ShellFs } from '../../shell/host.ts';
import { ancestorsOf, folderOf, isWithin, joinPath, relativePath, resolvePath } from '../../shell/paths.ts';
import { decode, encode, joinLines, splitLines } from '../../shell/text.ts';
import { NEEDS_COMPILER } from './build.ts';
import { distributionOf, Refusal, sectionsOf, type Distribution, type Files } from './distribution.ts';
import { failureOfPython, inScratchFolder } from './run-python.ts';

export interface Installed extends Distribution {
  /** Its `.dist-info` folder. */
  info: string;
  /** The project that an editable install leads to. */
  editable?: string;
}

/** By name, and sorted. */
export async function readInstalled(fs: ShellFs): Promise<Map<string, Installed>> {
  const found: Installed[] = [];
  for (const name of (await orMissing(fs.readdir(SITE_PACKAGES))) ?? []) {
    const info = joinPath(SITE_PACKAGES, name);
    const metadata = name.endsWith('.dist-info') && (await readTextIfThere(fs, `${info}/METADATA`));
    if (!metadata) continue;
    const origin = await readTextIfThere(fs, `${info}/direct_url.json`);
    found.push({
      ...distributionOf(metadata),
      info,
      editable: origin?.match(/"file:\/\/([^"]*)".*"editable"/)?.[1],
    });
  }
  return new Map(found.sort((a, b) => (a.name < b.name ? -1 : 1)).map((each) => [each.name, each]));
}

/** The absolute paths of the files that it installed. */
export async function recordOf(fs: ShellFs, { info }: Installed): Promise<string[]> {
  return splitLines((await readTextIfThere(fs, `${info}/RECORD`)) ?? '')
    .map((line) => resolvePath(SITE_PACKAGES, line.replace(/^"?(.*?)"?,[^,]*,[^,]*$/, '$1')))
    .filter((path) => isWithin(PYTHON_PREFIX, path));
}

export async function uninstall(fs: ShellFs, installed: Installed): Promise<void> {
  const paths = await recordOf(fs, installed);
  await fs.rm(installed.info, { recursive: true, force: true });
  for (const path of paths) await fs.rm(path, { force: true });
  // An empty folder would still import, as a namespace package.
  const folders = new Set(paths.flatMap((path) => ancestorsOf(folderOf(path))));
  for (const folder of [...folders]
    .filter((each) => isWithin(SITE_PACKAGES, folderOf(each)))
    .sort()
    .reverse()) {
    const left = await orMissing(fs.readdir(folder));
    if (left?.every((name) => name === '__pycache__')) await fs.rm(folder, { recursive: true });
  }
}

function scriptsOf(entryPoints = ''): Files {
  const sections = sectionsOf(entryPoints);
  const scripts: Files = new Map();
  for (const line of ['console_scripts', 'gui_scripts'].flatMap((group) => sections.get(group) ?? [])) {
    const [, name, module, target = ''] = /^(\w[\w.+-]*)\s*=\s*([\w.]+)\s*:\s*([\w.]+)/.exec(line) ?? [];
    const start = `#!/usr/bin/env python\nimport sys\nfrom ${module} import ${target.split('.')[0]}\n`;
    if (name)
      scripts.set(
        `${PYTHON_SCRIPTS}/${name}`,
        encode(`${start}if __name__ == '__main__':\n    sys.exit(${target}())\n`),
      );
  }
  return scripts;
}

/** A wheel's files by the absolute paths that they get, with its commands and the record of them all. */
function placed(wheel: Files): Files {
  const files: Files = new Map();
  for (const [path, bytes] of wheel) {
    const [, scheme = 'purelib', rest = path] = /^[^/]+\.data\/([^/]+)\/(.*)/.exec(path) ?? [];
    const base = scheme.endsWith('lib')
      ? SITE_PACKAGES
      : scheme === 'scripts'
        ? PYTHON_SCRIPTS
        : PYTHON_PREFIX;
    const script =
      scheme === 'scripts' && encode(decode(bytes).replace(/^#!pythonw?/, '#!/usr/bin/env python'));
    files.set(resolvePath(base, `./${rest}`), script || bytes);
  }
  const metadata = [...wheel.keys()].find((path) => /^[^/]+\.dist-info\/METADATA$/.test(path)) ?? '';
  const info = joinPath(SITE_PACKAGES, folderOf(metadata));
  const entryPoints = files.get(`${info}/entry_points.txt`);
  for (const [path, bytes] of scriptsOf(entryPoints && decode(entryPoints))) files.set(path, bytes);
  files.set(`${info}/INSTALLER`, encode('pip\n')).delete(`${info}/RECORD`);

  const record = [...files].map(([path, bytes]) => {
    const name = relativePath(SITE_PACKAGES, path);
    const hash = toBase64(sha256(bytes)).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
    return `${name.includes(',') ? `"${name}"` : name},sha256=${hash},${bytes.length}`;
  });
  return files.set(`${info}/RECORD`, encode(joinLines([...record, `${folderOf(metadata)}/RECORD,,`])));
}

/** Whether installing this would change nothing. */
export async function isInstalledExactly(
  fs: ShellFs,
  { files }: Distribution,
  { info }: Installed,
): Promise<boolean> {
  const record = files && placed(files).get(`${info}/RECORD`);
  return record !== undefined && decode(record) === (await readTextIfThere(fs, `${info}/RECORD`));
}

/** Folders are merged, since packages share some. */
async function moveInto(fs: ShellFs, from: string, to: string): Promise<void> {
  if (!(await isFolder(fs, from)) || !(await isFolder(fs, to))) {
    await fs.rm(to, { recursive: true, force: true });
    return fs.mv(from, to);
  }
  // A package counts as installed once its `.dist-info` is there, so those come last.
  const names = (await fs.readdir(from)).sort(
    (a, b) => Number(a.endsWith('-info')) - Number(b.endsWith('-info')),
  );
  for (const name of names) await moveInto(fs, joinPath(from, name), joinPath(to, name));
}

async function tryImporting(
  call: Call,
  { title, version, files }: Distribution,
  path: string,
): Promise<void> {
  // A private one, such as PyYAML's `_yaml`, may be there only for the compiled code.
  const modules = [...(files?.keys() ?? [])].flatMap(
    (each) => /^([a-z]\w*)(?:\/__init__)?\.py$/i.exec(each)?.[1] ?? [],
  );
  const script = 'import sys\nfor name in sys.argv[1:]: __import__(name)';
  const failure = await failureOfPython(call, [script, ...modules], { cwd: path });
  if (failure) throw new Refusal(`${title} ${version} cannot be installed: ${NEEDS_COMPILER} (${failure}).`);
}

/** All or nothing: everything is unpacked and tried elsewhere, and only then moved into place. */
export function installAll(call: Call, wheels: Distribution[], replaced: Installed[]): Promise<void> {
  const { fs } = call;
  return inScratchFolder(call, async (stage) => {
    for (const { files = new Map() } of wheels) {
      await call.yieldToEventLoop();
      for (const [path, bytes] of placed(files)) {
        await writeWithFolders(fs, stage + path, bytes);
        if (folderOf(path) === PYTHON_SCRIPTS) await fs.chmod(stage + path, 0o755);
      }
    }
    for (const wheel of wheels) if (wheel.needsTrial) await tryImporting(call, wheel, stage + SITE_PACKAGES);

    await call.yieldToEventLoop();
    for (const old of replaced) await uninstall(fs, old);
    await fs.mkdir(PYTHON_PREFIX, { recursive: true });
    await moveInto(fs, stage + PYTHON_PREFIX, PYTHON_PREFIX);
  });
}
