import { execFileSync, spawn } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, normalize } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startPreview } from './preview';

const POLL_MS = 100;
const REPORT_PORTS = fileURLToPath(new URL('report-ports.cjs', import.meta.url));

/** One booted container. It takes the worse side of each behaviour that is reported or left open. */
export function createMachine({ workdirName = 'project', registry, mode, emit }) {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'stand-in-')));
  const [workdir, temp, portFolder] = [join('home', workdirName), 'tmp', 'ports'].map((name) =>
    join(base, name),
  );
  for (const folder of [workdir, temp, portFolder]) fs.mkdirSync(folder, { recursive: true });
  const at = (path) => join(workdir, normalize(`/${path}`));
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: join(base, 'home'),
    TMPDIR: temp,
    NODE_OPTIONS: `--require ${JSON.stringify(REPORT_PORTS)}`,
    STAND_IN_PORTS: portFolder,
    STAND_IN_MODE: mode,
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
    ...(registry ? { npm_config_registry: registry } : { npm_config_offline: 'true' }),
  };
  const processes = new Map();
  let ports = new Set();
  let stamps = new Map();
  const previews = new Map();
  let previewScript = '';

  // A terminal has one stream and CRLF. The cut falls anywhere, even inside a character.
  function print(id, bytes) {
    const text = bytes.toString('latin1').replaceAll('\n', '\r\n');
    const cut = Math.floor(text.length / 2);
    for (const part of [text.slice(0, cut), text.slice(cut)]) emit({ type: 'output', id, bytes: btoa(part) });
  }

  function kill(id) {
    const { child } = processes.get(id);
    if (child.exitCode !== null || child.signalCode !== null || !child.pid) return;
    for (const pid of family(child.pid)) signal(pid, 'SIGKILL');
  }

  function pollPorts() {
    const open = fs.readdirSync(portFolder).map((name) => name.split('-').map(Number));
    const now = new Set(open.filter(([, pid]) => isRunning(pid)).map(([port]) => port));
    async function tell(port, state) {
      if (!previews.has(port))
        previews.set(
          port,
          startPreview(port, () => previewScript),
        );
      emit({ type: 'port', args: [port, state, (await previews.get(port)).url] });
    }
    for (const port of now) if (!ports.has(port)) tell(port, 'open');
    for (const port of ports) if (!now.has(port)) tell(port, 'close');
    ports = now;
  }

  // Polling makes the watcher report late, as a real one may.
  function pollFiles() {
    const now = new Map(stampsBelow(workdir, ''));
    const changed = [...new Set([...stamps.keys(), ...now.keys()])].filter(
      (p) => stamps.get(p) !== now.get(p),
    );
    stamps = now;
    if (changed.length > 0) emit({ type: 'watch', paths: changed });
  }
  const poller = setInterval(() => [pollPorts(), pollFiles()], POLL_MS);

  return {
    base,
    processes,
    runtimeInfo: () => ({ path: env.PATH, cwd: workdir }),
    setPreviewScript: (script) => void (previewScript = script),
    readFile: (path) => fs.readFileSync(at(path), 'base64'),
    writeFile: (path, base64) => fs.writeFileSync(at(path), base64, 'base64'),
    mkdir: (path, options) => fs.mkdirSync(at(path), options ?? {}),
    rm: (path, options) => fs.rmSync(at(path), options ?? {}),
    loadFiles(tree, mountPoint) {
      fs.statSync(at(mountPoint));
      for (const [name, { d, f }] of Object.entries(tree.d)) {
        const path = join(mountPoint, name);
        if (d) {
          fs.mkdirSync(at(path), { recursive: true });
          this.loadFiles({ d }, path);
        } else if ('l' in f) fs.symlinkSync(f.l, at(path));
        else fs.writeFileSync(at(path), f.c, f.b ? 'latin1' : 'utf8');
      }
    },
    run(id, { command, args, cwd = '', env: extra, terminal }) {
      if (mode === 'broken')
        [command, args] = ['node', ['-e', 'console.error("Invalid atomic access index"); process.exit(1)']];
      const child = spawn(command, args, { cwd: at(cwd), env: { ...env, ...extra } });
      processes.set(id, { child, argv: [command, ...args], terminal });
      child.stdin.on('error', () => {});
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (bytes) => print(id, bytes));
      // The exit may overtake the output, and the output is never ended.
      child.on('exit', (code) => emit({ type: 'exit', id, code: code ?? 1 }));
      child.on('error', () => emit({ type: 'exit', id, code: 127 }));
    },
    // Input is echoed, has its CR turned to LF, and has no end.
    write(id, text) {
      const typed = text.replaceAll('\r', '\n');
      print(id, Buffer.from(typed));
      processes.get(id).child.stdin.write(typed);
    },
    resize: (id, size) => void (processes.get(id).terminal = size),
    kill: (id) => mode !== 'unkillable' && kill(id),
    teardown() {
      clearInterval(poller);
      for (const preview of previews.values()) preview.then(({ close }) => close());
      for (const id of processes.keys()) kill(id);
      fs.rmSync(base, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

function* stampsBelow(root, folder) {
  try {
    for (const name of fs.readdirSync(join(root, folder))) {
      const stats = fs.lstatSync(join(root, folder, name), { throwIfNoEntry: false });
      yield [join(folder, name), stats?.ctimeMs];
      if (stats?.isDirectory()) yield* stampsBelow(root, join(folder, name));
    }
  } catch {
    // The folder went while it was being read.
  }
}

const ps = (...args) => execFileSync('ps', args, { encoding: 'utf8' });

/** A process and its descendants. */
function family(root) {
  const pairs = ps('-A', '-o', 'pid=,ppid=')
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const below = (parent) => [
    parent,
    ...pairs.filter(([, ppid]) => ppid === parent).flatMap(([pid]) => below(pid)),
  ];
  return below(root);
}

/** An orphan stays a zombie where nothing reaps it, as in some CI containers. */
function isRunning(pid) {
  try {
    return signal(pid, 0) && !ps('-o', 'stat=', '-p', String(pid)).startsWith('Z');
  } catch {
    return false;
  }
}

function signal(pid, name) {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}
