// Runs under Node inside the container, as `node main.mjs files` or `node main.mjs shell`.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '../../../../common/rpc';
import { FOLDERS, type ShellOwner } from '../protocol';
import { wirePort } from '../wire';

const root = process.cwd();
let posted = 0;

const port = wirePort({
  side: 'helper',
  writeLine: (line) => process.stdout.write(line),
  async post(bytes) {
    const name = `${process.pid}-${posted++}`;
    writeFileSync(join(root, FOLDERS.mail, name), bytes);
    return name;
  },
  async take(name) {
    const path = join(root, FOLDERS.mail, name);
    const bytes = readFileSync(path);
    rmSync(path);
    return bytes;
  },
  onBroken(error) {
    console.error(error);
    process.exit(1);
  },
});

async function serve(role: string | undefined): Promise<void> {
  const methods: object =
    role === 'files'
      ? (await import('./file-server')).createFileServer(join(root, FOLDERS.workspace))
      : (await import('./shell')).createShell(root, () => peer);
  const { peer } = connect<ShellOwner & { ready(): void }>(port, methods);
  // Raw mode spares the terminal echoing every message. The wire works without it.
  if (process.stdin.isTTY) process.stdin.setRawMode(true);
  process.stdin.on('data', (chunk) => port.receive(chunk.toString()));
  await peer.ready();
}

void serve(process.argv[2]);
