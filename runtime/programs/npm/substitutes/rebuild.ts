import type { Call } from '../../../shell/call.ts';
import { orMissing } from '../../../shell/files.ts';
import { readManifest, requireProject } from '../project.ts';
import { readInstalled } from '../tree.ts';
import { linkBinaries } from '../unpack.ts';
import { workspaceAround } from '../workspaces.ts';
import { packagesUsedBy } from './dependencies.ts';
import { installSubstitute } from './install.ts';

/** `npm rebuild [NAME… | FOLDER]` makes packages ready to run: it links their commands and fetches their substitutes. */
export async function rebuild(call: Call, words: string[]): Promise<void> {
  const folders = words.filter((word) => /^\.{0,2}\//.test(word));
  for (const folder of folders)
    await installSubstitute(call, (await orMissing(readManifest(call.fs, call.path(folder)))) ?? {});
  if (folders.length === 0) {
    const { project, members } = await workspaceAround(call, await requireProject(call, call.cwd));
    await linkBinaries(call.fs, project.root, await readInstalled(call.fs, project.root));
    const packages = await packagesUsedBy(
      call.fs,
      [project, ...members].map(({ root }) => root),
    );
    const chosen = [...packages.values()].filter(
      ({ name = '' }) => words.length === 0 || words.includes(name),
    );
    await Promise.all(chosen.map((native) => installSubstitute(call, native)));
  }
  await call.printLines(['rebuilt dependencies successfully']);
}
