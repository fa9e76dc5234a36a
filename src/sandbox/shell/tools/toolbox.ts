import { Bash, type IFileSystem, InMemoryFs } from 'just-bash/browser';
import type { Call } from '../call.ts';
import { orMissing, walk } from '../files.ts';
import { sameBytes } from '../text.ts';

const SCRATCH = '/.scratch';

/** Runs one of just-bash's commands on copies of the files that its arguments name, and copies back what it writes. */
export async function runFromToolbox(call: Call): Promise<void> {
  const fs: IFileSystem = new InMemoryFs();
  await fs.mkdir(call.cwd, { recursive: true });
  await fs.mkdir(SCRATCH);
  const originals = new Map<string, Uint8Array>();
  for (const arg of call.args.filter(Boolean)) {
    const path = call.path(arg);
    const stat = await orMissing(call.fs.stat(path));
    if (stat?.isDirectory) await fs.mkdir(path, { recursive: true });
    if (stat?.isFile) originals.set(path, await call.fs.readFileBuffer(path));
  }
  for (const [path, bytes] of originals) await fs.writeFile(path, bytes);
  const readsInput =
    call.args.includes('-') ||
    (originals.size === 0 &&
      call.name !== 'expr' &&
      !call.args.some(
        (arg) => /^(-\w*n\w*|--null-input|--help|--version)$/.test(arg) && /^.q$/.test(call.name),
      ));
  await fs.writeFile(`${SCRATCH}/in`, readsInput ? await call.read('-') : '');
  const bash = new Bash({ fs, cwd: call.cwd, env: call.env });
  const result = await bash.exec(`${call.name} <${SCRATCH}/in >${SCRATCH}/out`, {
    args: call.args,
    signal: call.signal,
  });
  await call.print(await fs.readFileBuffer(`${SCRATCH}/out`));
  await call.printError(result.stderr);
  call.status = result.exitCode;
  await walk(fs, call.cwd, '.', {
    async enter({ path, kind }) {
      if (kind !== 'file' || /^\/(\.scratch|bin|usr|dev|proc)\//.test(path)) return;
      const [bytes, original] = [await fs.readFileBuffer(path), originals.get(path)];
      if (!original || !sameBytes(original, bytes)) await call.write(path, bytes);
    },
  });
}
