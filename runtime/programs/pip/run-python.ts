import { TEMP_FOLDER } from '../../contract.ts';
import type { Call } from '../../shell/call.ts';
import { throwIfKilled } from '../../shell/errors.ts';
import { readTextIfThere } from '../../shell/files.ts';

/** Gives `work` a new folder, which is gone afterwards. */
export async function inScratchFolder<Result>(
  call: Call,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = `${TEMP_FOLDER}/pip-${Math.random().toString(36).slice(2)}`;
  await call.fs.mkdir(folder, { recursive: true });
  try {
    return await work(folder);
  } finally {
    await call.fs.rm(folder, { recursive: true, force: true });
  }
}

/** Runs a script with its output held back. Answers with the last line of that if the script failed. */
export function failureOfPython(
  call: Call,
  [script = '', ...args]: string[],
  { cwd = call.cwd, env = {} }: { cwd?: string; env?: Record<string, string> },
): Promise<string | undefined> {
  return inScratchFolder(call, async (folder) => {
    const argv = [
      'sh',
      '-c',
      `/usr/bin/python -B -c "$@" >${folder}/log 2>&1 </dev/null`,
      'sh',
      script,
      ...args,
    ];
    const status = await call.spawn(argv, { cwd, env: { ...call.env, ...env } });
    throwIfKilled(call.signal);
    if (status === 0) return undefined;
    return (
      (await readTextIfThere(call.fs, `${folder}/log`))?.trim().split('\n').at(-1) || `exit code ${status}`
    );
  });
}
