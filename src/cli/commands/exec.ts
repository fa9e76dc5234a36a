import { quote } from '../../../common/shell-quote';
import { doInFolder, FOLDER_OPTIONS, folderAt, outputFile } from '../folder/folder-job';
import { serversFor } from '../folder/package-servers';
import type { ExecJob } from '../protocol';
import { parse, UsageError } from '../usage';

export async function exec(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, FOLDER_OPTIONS);
  // Several arguments are the words of one command, already split by the user's shell.
  const command = positionals.length > 1 ? positionals.map(quote).join(' ') : positionals[0];
  if (!command?.trim()) throw new UsageError('exec needs a command, as in: tabwright exec "npm test"');
  const root = folderAt(values.dir);
  const job: ExecJob = {
    kind: 'exec',
    command,
    stdin: !process.stdin.isTTY,
    write: values.write,
    bundle: outputFile('--bundle', values.bundle),
    servers: serversFor(values),
    withoutPackages: values['no-node-modules'],
  };

  const input = process.stdin[Symbol.asyncIterator]();
  const { exitCode } = await doInFolder(root, job, {
    output: (stream, bytes) => new Promise((resolve) => process[stream].write(bytes, () => resolve())),
    async input() {
      const { value } = await input.next().catch(() => ({ value: undefined }));
      return value && new Uint8Array(value);
    },
  });
  return exitCode;
}
