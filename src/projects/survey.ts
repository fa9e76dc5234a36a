import { isIgnored, parseGitignore, type Gitignore } from '../../common/gitignore';
import { messageOf } from '../../common/errors';
import { isPythonCache, VENV_MARKER } from '../../common/python-paths';
import { formatBytes, shortened } from '../../common/words';
import { isLayerPath } from '../harness/log/files';
import { looksSecret } from '../harness/policy/secrets';
import { LIMITS, type FileChange, type FileNode } from '../sandbox/sandbox';
import { tooLarge } from './limits';
import { mapFew } from '../../common/pace';
import { byPath, folderOf, joinPath } from './paths';
import type { Opened, Source, SourceFolder } from './source';

/** What is left out unless the user asks for it. */
export type Extra = 'ignored' | 'node_modules' | '.git';

export interface Skipped {
  /** A folder's ends with a slash. */
  path: string;
  reason: string;
}

export interface Found {
  path: string;
  /** Absent for a folder. */
  opened?: Opened;
}

export interface Survey {
  found: Found[];
  bytes: number;
  skipped: Skipped[];
  /** The extras that this project has, whether or not they were wanted. */
  extras: Set<Extra>;
  /** Why it does not fit. The survey ended there. */
  problem?: string;
}

const EXTRA_REASONS: Record<Extra, string> = {
  ignored: 'listed in .gitignore',
  node_modules: 'installed packages',
  '.git': 'git history',
};

const MAX_GITIGNORE = 2 ** 20;

/** What Finder and Explorer leave behind. */
export const LITTER = /^(__MACOSX|\.DS_Store|\._.+|Thumbs\.db|desktop\.ini)$/i;

/** Finds what would be imported, and how large it is, without reading it. */
export async function surveyProject(root: SourceFolder, wanted: readonly Extra[] = []): Promise<Survey> {
  const survey: Survey = { found: [], bytes: 0, skipped: [], extras: new Set() };

  async function visitFolder(folder: string, sources: Source[], inherited: Gitignore[]): Promise<void> {
    const rules = isLayerPath(folder) ? [] : [...inherited, ...(await rulesIn(folder, sources))];
    const kept = sources.filter((source) => !LITTER.test(source.name));
    await mapFew(
      kept.filter(({ kind }) => kind === 'file'),
      (file) => visit(folder, file, rules),
    );
    for (const child of kept) if (child.kind === 'folder') await visit(folder, child, rules);
  }

  async function visit(folder: string, source: Source, rules: Gitignore[]): Promise<void> {
    if (survey.problem) return;
    const path = joinPath(folder, source.name);
    const shown = source.kind === 'folder' ? `${path}/` : path;
    const skip = (reason: string): void => void survey.skipped.push({ path: shown, reason });

    const extra = isLayerPath(folder) ? undefined : extraOf(source.name, shown, rules);
    if (extra) survey.extras.add(extra);
    if (extra && !wanted.includes(extra)) return skip(EXTRA_REASONS[extra]);

    try {
      if (source.kind === 'folder') {
        if (isPythonCache(source.name)) return skip('made by Python’s tools');
        const sources = await source.list();
        if (sources.some(({ name }) => name === VENV_MARKER))
          return skip('a virtual environment of your machine');
        add({ path });
        return await visitFolder(path, sources, rules);
      }
      const opened = await source.open();
      if (opened.size > LIMITS.fileBytes) return skip(`larger than ${formatBytes(LIMITS.fileBytes)}`);
      add({ path, opened });
    } catch (error) {
      skip(`could not be read: ${messageOf(error)}`);
    }
  }

  function add(found: Found): void {
    survey.found.push(found);
    survey.bytes += found.opened?.size ?? 0;
    survey.problem ??= tooLarge(survey.found.length, survey.bytes);
  }

  await visitFolder('', await root.list(), []);
  survey.found.sort(byPath);
  survey.skipped.sort(byPath);
  return survey;
}

function extraOf(name: string, path: string, rules: Gitignore[]): Extra | undefined {
  if (name === 'node_modules' || name === '.git') return name;
  // An ignored `.env` is withheld like any other, so that the user can admit it and a link can remove its values.
  if (!path.endsWith('/') && looksSecret(path)) return undefined;
  return isIgnored(path, rules) ? 'ignored' : undefined;
}

async function rulesIn(folder: string, sources: Source[]): Promise<Gitignore[]> {
  const file = sources.find(({ name }) => name === '.gitignore');
  if (file?.kind !== 'file') return [];
  try {
    const opened = await file.open();
    if (opened.size > MAX_GITIGNORE) return [];
    return [parseGitignore(folder, await opened.read())];
  } catch {
    // The file is reported when it is itself read.
    return [];
  }
}

/** Reads what a survey found. A link that leads out of the project is left out. */
export async function readSurveyed(
  found: Found[],
  onProgress?: (done: number) => void,
): Promise<{ files: FileChange[]; skipped: Skipped[] }> {
  const skipped: Skipped[] = [];
  let done = 0;
  const files = await mapFew(found, async ({ path, opened }): Promise<FileChange[]> => {
    const node = await nodeOf(opened).catch((error: unknown) => {
      throw new Error(
        `${shortened(path, 200)} could not be read, so nothing was imported. ${messageOf(error)}`,
      );
    });
    onProgress?.(++done);
    if (node.kind !== 'symlink' || staysInside(path, node.target)) return [{ path, node }];
    skipped.push({ path, reason: 'a link that leads out of the project' });
    return [];
  });
  return { files: files.flat(), skipped };
}

async function nodeOf(opened: Opened | undefined): Promise<FileNode> {
  if (!opened) return { kind: 'folder' };
  const bytes = await opened.read();
  if (opened.type === 'symlink') return { kind: 'symlink', target: new TextDecoder().decode(bytes) };
  return { kind: 'file', bytes, executable: opened.type === 'executable' };
}

function staysInside(path: string, target: string): boolean {
  if (/^([\\/]|[a-z]:|$)/i.test(target)) return false;
  let depth = 0;
  for (const part of joinPath(folderOf(path), target).split(/[\\/]/)) {
    depth += part === '..' ? -1 : part === '.' || part === '' ? 0 : 1;
    if (depth < 0) return false;
  }
  return true;
}
