import { realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isPackagePath } from '../../../common/package-path';
import type { FileChange } from '../../sandbox/sandbox';
import { drive, type Result } from '../drive';
import type { ExecJob, GitWork, Host, RunJob } from '../protocol';
import { npmEnvironment } from './npm-settings';
import { openFolder } from './read-folder';
import { SentFiles } from './sent-files';
import { listed, say } from '../terminal';
import { UsageError } from '../usage';
import { saveBundles, writeChanges } from './save-work';
import type { Written } from './write-back';

/** What `run` and `exec` have in common. */
export const FOLDER_OPTIONS = {
  dir: { type: 'string', default: '.' },
  write: { type: 'boolean', default: false },
  bundle: { type: 'string' },
  registry: { type: 'string' },
  'index-url': { type: 'string' },
  'pyodide-url': { type: 'string' },
  'no-node-modules': { type: 'boolean', default: false },
} as const;

export function folderAt(dir: string): string {
  try {
    if (statSync(dir).isDirectory()) return realpathSync(dir);
  } catch {
    throw new UsageError(`--dir: there is no folder ${dir}.`);
  }
  throw new UsageError(`--dir: ${dir} is a file, not a folder.`);
}

/** Found out now, and not after the run has been paid for. */
export function outputFile(flag: string, file: string | undefined): string | undefined {
  const isFolder = (place: string): boolean =>
    Boolean(statSync(place, { throwIfNoEntry: false })?.isDirectory());
  if (file !== undefined && (!isFolder(dirname(resolve(file))) || isFolder(resolve(file)))) {
    throw new UsageError(`${flag} needs the name of a file in a folder that exists, not "${file}".`);
  }
  return file && resolve(file);
}

/** Does a job on a copy of the folder and, if the job says so, writes its changes back. */
export async function doInFolder(
  root: string,
  job: ExecJob | RunJob,
  host: Partial<Host>,
): Promise<Result & Partial<Written>> {
  const sent = new SentFiles();
  let gitWork: GitWork = { stranded: [], bundles: [] };
  const readFiles = (): Iterable<FileChange> => {
    const note = (text: string): void => say(`tabwright: ${text}`, 'yellow');
    const onRead = job.write ? (file: FileChange) => sent.add(file) : undefined;
    return openFolder(root, job.withoutPackages ? 'all-but-packages' : 'all', note, onRead);
  };
  const result = await drive({ ...job, env: job.write ? npmEnvironment() : undefined }, readFiles, {
    ...host,
    warn: (message) => say(message, 'yellow'),
    gitWork: (work) => void (gitWork = work),
    withheld(paths) {
      for (const path of paths) sent.forget(path);
      say(`Withheld from the agent, as possible secrets: ${listed(paths)}. --admit PATH lets one in.`, 'dim');
    },
  });
  if (result.interrupted) {
    if (job.write) say('tabwright: Interrupted, so nothing was written.', 'yellow');
    return result;
  }
  if (job.write || job.bundle) saveBundles(root, gitWork.bundles, job.bundle);
  if (!job.write) return result;

  // Packages that were installed afresh must not be mixed into those on disk.
  const changes = result.changes.filter(
    ({ path, node }) => !sent.matches(path, node) && !(job.withoutPackages && isPackagePath(path)),
  );
  const report = writeChanges(root, sent, changes, gitWork.stranded);
  return { ...result, ...report, exitCode: result.exitCode || (report.failed.length > 0 ? 1 : 0) };
}
