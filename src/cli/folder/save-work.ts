import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../../common/errors';
import { quote } from '../../../common/shell-quote';
import type { FileChange } from '../../sandbox/sandbox';
import type { GitWork } from '../protocol';
import { listed, say } from '../terminal';
import type { SentFiles } from './sent-files';
import { backUp, keepInStateFolder } from './state-folder';
import { writeBack, type Written } from './write-back';

const STRANDED =
  "the run left your uncommitted work only in the sandbox's .git, in a stash or a commit, and so it stays as it was on disk";

/** Writes the changes back, and tells the user of the backup and of all that was left alone. */
export function writeChanges(
  root: string,
  given: SentFiles,
  changes: FileChange[],
  stranded: string[],
): Written {
  const kept = new Set(stranded);
  const holdsKept = (folder: string): boolean => stranded.some((path) => path.startsWith(`${folder}/`));
  const wanted = changes.filter(({ path, node }) => !kept.has(path) && (node || !holdsKept(path)));
  const report = writeBack(root, given, wanted, (paths) => {
    try {
      say(`Backup: ${backUp(root, paths)}`);
    } catch (error) {
      throw new Error(
        `Nothing was written, because no backup could be made (${messageOf(error)}). Set XDG_STATE_HOME to a folder with room in it.`,
        { cause: error },
      );
    }
  });
  report.refused = [...stranded.map((path) => ({ path, reason: STRANDED })), ...report.refused];

  const byReason = new Map<string, string[]>();
  for (const { path, reason } of [...report.failed, ...report.refused]) {
    if (!byReason.get(reason)?.push(path)) byReason.set(reason, [path]);
  }
  for (const [reason, paths] of byReason)
    say(`tabwright: Not written, because ${reason}: ${listed(paths)}`, 'yellow');
  return report;
}

/** To `file`, or else to the state folder. A nested repository's bundle gets its folder's name added. */
export function saveBundles(root: string, bundles: GitWork['bundles'], file: string | undefined): void {
  function saveAs(base: string): void {
    for (const { root: inside, refs, bytes } of bundles) {
      const path = inside && bundles.length > 1 ? `${base}.${encodeURIComponent(inside.slice(0, -1))}` : base;
      writeFileSync(path, bytes);
      say(`Bundle: ${path}`);
      const fetch = ['git', '-C', join(root, inside), 'fetch', path, refs[0] ?? 'HEAD'].map(quote).join(' ');
      say(`It holds what was committed in the sandbox (${listed(refs)}). To get it: ${fetch}`, 'dim');
    }
  }
  if (bundles.length === 0) {
    if (file) say('tabwright: No commit or stash was made, so there is no bundle.', 'yellow');
  } else if (file) saveAs(file);
  else keepInStateFolder('commits', root, (folder) => saveAs(join(folder, 'commits.bundle')));
}
