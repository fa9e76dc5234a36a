import { PYTHON_PREFIX } from '../../../common/python-paths.ts';
import { readTextIfThere, writeWithFolders } from '../../shell/files.ts';
import type { ShellFs } from '../../shell/host.ts';
import { encode, joinLines, splitLines } from '../../shell/text.ts';

// The requirements that could not be had. Without this list, a project that names ruff would ask for a download
// before each run of its tests.

const FILE = `${PYTHON_PREFIX}/left-out.txt`;

export const readLeftOut = async (fs: ShellFs): Promise<string[]> =>
  splitLines((await readTextIfThere(fs, FILE)) ?? '');

export async function rememberLeftOut(fs: ShellFs, texts: string[]): Promise<void> {
  const known = await readLeftOut(fs);
  const more = texts.filter((text) => !known.includes(text));
  if (more.length > 0) await writeWithFolders(fs, FILE, encode(joinLines([...known, ...more])));
}
