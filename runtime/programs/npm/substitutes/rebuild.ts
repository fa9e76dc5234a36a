import type { Call } from '../../../shell/call.ts';
import { orMissing } from '../../../shell/files.ts';
import { readManifest, requireProject } from '../project.ts';
import { nameAt, readInstalled } from '../tree.ts';
import { installSubstitute } from './install.ts';
import type { PackageFacts } from './table.ts';

async function chosenPackages(call: Call, words: string[]): Promise<PackageFacts[]> {
  if (words.length > 0 && words.every((word) => /^\.{0,2}\//.test(word)))
    return Promise.all(
      words.map(async (word) => (await orMissing(readManifest(call.fs, call.path(word)))) ?? {}),
    );
  const { root } = await requireProject(call, call.cwd);
  return [...(await readInstalled(call.fs, root, ['']))]
    .map(([place, entry]) => ({ name: nameAt(place), ...entry }))
    .filter(({ name = '' }) => words.length === 0 || words.includes(name));
}

/** `npm rebuild [NAME | FOLDER]…` makes native packages ready to run, which here means fetching their substitutes. */
export async function rebuild(call: Call, words: string[]): Promise<void> {
  await Promise.all((await chosenPackages(call, words)).map((native) => installSubstitute(call, native)));
  await call.printLines(['rebuilt dependencies successfully']);
}
