import { readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { FileChange } from '../../sandbox/sandbox';
import { drive, type Result } from '../drive';
import type { CheckJob, Host, Job } from '../protocol';
import { readFolder } from './read-folder';
import { listed, say } from '../terminal';
import { UsageError } from '../usage';
import { writeBack, type Written } from './write-back';

/** What `run` and `exec` have in common. */
export const FOLDER_OPTIONS = {
  dir: { type: 'string', default: '.' },
  write: { type: 'boolean', default: false },
  registry: { type: 'string' },
} as const;

export function folderAt(dir: string): string {
  try {
    if (statSync(dir).isDirectory()) return realpathSync(dir);
  } catch {
    throw new UsageError(`--dir: there is no folder ${dir}.`);
  }
  throw new UsageError(`--dir: ${dir} is a file, not a folder.`);
}

/** The flag, or else the user's own setting for npm. A project's .npmrc does not get to choose a host. */
export function registryFor(flag: string | undefined): string | undefined {
  const isUrl = (text = ''): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);
  if (flag !== undefined && !isUrl(flag)) throw new UsageError('--registry needs an http or https URL.');
  const { npm_config_registry, NPM_CONFIG_REGISTRY } = process.env;
  const chosen = [flag, npm_config_registry, NPM_CONFIG_REGISTRY, registryIn(join(homedir(), '.npmrc'))];
  // The address is shown in approvals, and so must not carry a password.
  return chosen.find(isUrl)?.replace(/\/\/[^/]*@/, '//');
}

function registryIn(npmrc: string): string | undefined {
  try {
    return /^\s*registry\s*=\s*["']?([^\s"']+)/m.exec(readFileSync(npmrc, 'utf8'))?.[1];
  } catch {
    return undefined;
  }
}

/** Does a job on a copy of the folder and, if the job says so, writes its changes back. */
export async function doInFolder(
  root: string,
  job: Exclude<Job, CheckJob>,
  host: Partial<Host>,
): Promise<Result & Partial<Written>> {
  let files: FileChange[] = [];
  let withheld: string[] = [];
  const readFiles = (): FileChange[] => {
    const folder = readFolder(root);
    for (const note of folder.notes) say(`tabwright: ${note}`, 'yellow');
    return (files = folder.files);
  };
  const result = await drive(job, readFiles, {
    ...host,
    warn: (message) => say(message, 'yellow'),
    withheld(paths) {
      withheld = paths;
      say(`Withheld from the agent, as possible secrets: ${listed(paths)}. --admit PATH lets one in.`, 'dim');
    },
  });
  if (!job.write) return result;
  if (result.interrupted) {
    say('tabwright: Interrupted, so nothing was written.', 'yellow');
    return result;
  }

  const given = files.filter(({ path }) => !withheld.includes(path));
  const report = writeBack(root, given, result.changes);
  for (const [reason, paths] of byReason([...report.refused, ...report.failed])) {
    say(`tabwright: Not written, because ${reason}: ${listed(paths)}`, 'yellow');
  }
  return { ...result, ...report, exitCode: result.exitCode || (report.failed.length > 0 ? 1 : 0) };
}

function byReason(problems: Written['refused']): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const { path, reason } of problems) {
    const paths = groups.get(reason) ?? [];
    groups.set(reason, paths);
    paths.push(path);
  }
  return groups;
}
