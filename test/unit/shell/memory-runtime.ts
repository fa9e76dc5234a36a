import { FileSystem } from '../../../runtime/files/file-system.ts';
import { shellFs } from '../../../runtime/files/shell-fs.ts';
import { Volume } from '../../../runtime/files/volume.ts';
import { writeWithFolders } from '../../../runtime/shell/files.ts';
import { run } from '../../support/disk-shell.ts';

/** The embedded runtime's file system, with a `node` that only prints its arguments. */
export async function memoryRuntime(files = {}) {
  const fs = shellFs(new FileSystem(new Volume()));
  for (const folder of ['/tmp', '/workspace', '/opt/substitutes'])
    await fs.mkdir(folder, { recursive: true });
  for (const [path, content] of Object.entries(files))
    await writeWithFolders(fs, `/workspace/${path}`, Buffer.from(content));
  async function runNode({ argv, onOutput }) {
    onOutput('stdout', Buffer.from(`${argv.join(' ')}\n`));
    return 0;
  }
  return { fs, runNode };
}

/** A function that runs commands, one after another, on the same files in memory. */
export async function memoryShell(files = {}, host = {}) {
  const runtime = await memoryRuntime(files);
  return (command, changes = {}) => run(command, '/workspace', { ...runtime, ...host, ...changes });
}
