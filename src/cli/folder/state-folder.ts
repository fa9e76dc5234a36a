import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';

/** For each project. Its newest stays, however old. */
const MAX_KEPT = 20;
const MAX_AGE_MS = 30 * 24 * 60 * 60 * 1000;

function stateDirectory(): string {
  const { XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  if (XDG_STATE_HOME && isAbsolute(XDG_STATE_HOME)) return XDG_STATE_HOME;
  if (process.platform === 'win32' && LOCALAPPDATA) return LOCALAPPDATA;
  return join(homedir(), process.platform === 'darwin' ? 'Library/Application Support' : '.local/state');
}

export const stateFolder = (): string => join(stateDirectory(), 'tabwright');

/** Has `fill` put things in a new folder that only the user can open, and then prunes the older ones of its kind. */
export function keepInStateFolder(
  kind: 'backups' | 'commits',
  root: string,
  fill: (folder: string) => void,
): string {
  const project = `${basename(root).slice(0, 40)}-${createHash('sha256').update(root).digest('hex').slice(0, 8)}`;
  const parent = join(stateFolder(), kind, project);
  fs.mkdirSync(parent, { recursive: true, mode: 0o700 });
  const folder = fs.mkdtempSync(join(parent, new Date().toISOString().replace(/:|\..*/g, '-')));
  try {
    fill(folder);
  } catch (error) {
    fs.rmSync(folder, { recursive: true, force: true });
    throw error;
  }
  prune(folder);
  return folder;
}

function prune(newest: string): void {
  const inside = (folder: string): string[] => fs.readdirSync(folder).map((name) => join(folder, name));
  for (const project of inside(dirname(dirname(newest)))) {
    try {
      const newestFirst = inside(project)
        .map((path) => ({ path, time: path === newest ? Infinity : fs.lstatSync(path).mtimeMs }))
        .sort((a, b) => b.time - a.time);
      for (const [rank, { path, time }] of newestFirst.entries()) {
        if (rank >= MAX_KEPT || (rank > 0 && Date.now() - time > MAX_AGE_MS))
          fs.rmSync(path, { recursive: true });
      }
    } catch {
      // Another run may be pruning too. What is left goes next time.
    }
  }
}

/** Copies files and links to a new backup, at the paths that they have in the project. */
export function backUp(root: string, paths: string[]): string {
  return keepInStateFolder('backups', root, (folder) => {
    for (const path of paths) {
      const [from, to] = [join(root, path), join(folder, path)];
      fs.mkdirSync(dirname(to), { recursive: true });
      if (fs.lstatSync(from).isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from), to);
      else fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
    }
  });
}
