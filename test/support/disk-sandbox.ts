import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';

/** A stand-in sandbox for unit tests: a temporary folder, with this machine's bash and Node. */
export function diskSandbox(prefix = 'tabwright-') {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), prefix)));
  const at = (path) => join(root, path);
  const children = new Set();
  let known = new Map();
  let onChange = () => {};
  let onPorts = () => {};

  function read(path) {
    const stat = fs.existsSync(dirname(at(path))) && fs.lstatSync(at(path), { throwIfNoEntry: false });
    if (!stat) return undefined;
    if (stat.isDirectory()) return { kind: 'folder' };
    if (stat.isSymbolicLink()) return { kind: 'symlink', target: fs.readlinkSync(at(path)) };
    return {
      kind: 'file',
      bytes: new Uint8Array(fs.readFileSync(at(path))),
      executable: (stat.mode & 0o100) > 0,
    };
  }
  const walk = (folder) =>
    fs.readdirSync(at(folder), { withFileTypes: true }).flatMap((item) => {
      const path = join(folder, item.name);
      return [path, ...(item.isDirectory() ? walk(path) : [])];
    });
  const snapshot = () => new Map(walk('').map((path) => [path, read(path)]));
  const stamp = (node) =>
    node && `${node.kind}${node.target}${node.executable}${Buffer.from(node.bytes ?? []).toString('hex')}`;

  function write(changes) {
    for (const { path, node } of changes) {
      if (node?.kind !== 'folder') fs.rmSync(at(path), { recursive: true, force: true });
      if (!node) continue;
      fs.mkdirSync(node.kind === 'folder' ? at(path) : dirname(at(path)), { recursive: true });
      if (node.kind === 'symlink') fs.symlinkSync(node.target, at(path));
      if (node.kind === 'file')
        fs.writeFileSync(at(path), node.bytes, { mode: node.executable ? 0o755 : 0o644 });
    }
  }

  function realPath(path) {
    if (!fs.existsSync(at(path))) {
      const parent = realPath(dirname(path));
      return parent === undefined ? undefined : join(parent, path.split('/').at(-1));
    }
    const real = relative(root, fs.realpathSync(at(path)));
    return real.startsWith('..') ? undefined : real;
  }

  async function killAll() {
    await Promise.all([...children].map((child) => child.kill().then(child.wait)));
  }

  return {
    info: { runtime: 'embedded', network: 'closed', abilities: 'The sandbox has bash and Node.' },
    root,
    /** Every command that was started. */
    commands: [],
    text: (path) => (read(path) ? fs.readFileSync(at(path), 'utf8') : undefined),
    bytes: (path) => read(path)?.bytes,
    files: {
      realPath: async (path) => realPath(path),
      read: async (path) => read(path),
      list: async (folder) =>
        walk(folder)
          .sort()
          .map((path) => ({ path, kind: read(path).kind })),
      async apply(changes) {
        write(changes);
        onChange();
      },
      async reset(files) {
        await killAll();
        write([...fs.readdirSync(root).map((path) => ({ path, node: null })), ...files]);
        known = snapshot();
      },
      async takeChanges() {
        const [before, now] = [known, (known = snapshot())];
        return [...new Set([...before.keys(), ...now.keys()])]
          .filter((path) => stamp(before.get(path)) !== stamp(now.get(path)))
          .sort()
          .map((path) => ({ path, node: now.get(path) ?? null }));
      },
      watch: async (listener) => void (onChange = listener),
    },
    setPorts: (open) => onPorts(open),
    ports: { watch: async (listener) => void (onPorts = listener) },
    async spawn(command, { onOutput, onListen }) {
      this.commands.push(command);
      // Python would run its old bytecode after an edit of the same size within the same second.
      const env = { PATH: process.env.PATH, HOME: tmpdir(), PYTHONDONTWRITEBYTECODE: '1' };
      const child = spawn('bash', ['-c', command], {
        cwd: root,
        env,
        detached: true,
        stdio: ['ignore', 'pipe', 'pipe'],
      });
      child.stderr.on('data', (bytes) => onOutput('stderr', bytes));
      child.stdout.on('data', (bytes) => {
        onOutput('stdout', bytes);
        // No socket is opened: a command stands in for a server by saying so.
        const port = Number(/^listening on (\d+)/.exec(bytes.toString())?.[1]);
        if (!port) return;
        onPorts([{ port }]);
        onListen?.(port);
      });
      const exit = new Promise((resolve) => child.on('close', (code) => resolve(code ?? 137)));
      const handle = {
        wait: () => exit,
        kill: async () => void (children.delete(handle) && killGroup(child.pid)),
      };
      children.add(handle);
      void exit.then(() => children.delete(handle));
      return handle;
    },
    async dispose() {
      await killAll();
      fs.rmSync(root, { recursive: true, force: true });
    },
  };
}

function killGroup(pid) {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // It had just ended.
  }
}
