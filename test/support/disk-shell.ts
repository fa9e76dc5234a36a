import { spawn } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { runShell } from '../../runtime/shell/index.ts';

const toStat = (stat) => ({
  isFile: stat.isFile(),
  isDirectory: stat.isDirectory(),
  isSymbolicLink: stat.isSymbolicLink(),
  mode: stat.mode,
  size: stat.size,
  mtime: stat.mtime,
});

/** A bug in the shell must not reach the developer's own files. */
function scratch(path) {
  if (path.includes('/tabwright-shell-') || /^\/tmp\/(\.fd|tmp\.)/.test(path)) return path;
  throw Object.assign(new Error(`EACCES: ${path}`), { code: 'EACCES' });
}

/** The shell on the real disk and the real Node, so that only the shell itself differs from bash. */
const diskRuntime = {
  fs: {
    readFileBuffer: async (path) => new Uint8Array(fs.readFileSync(path)),
    writeFile: async (path, bytes) => fs.writeFileSync(scratch(path), bytes),
    appendFile: async (path, bytes) => fs.appendFileSync(scratch(path), bytes),
    stat: async (path) => toStat(fs.statSync(path)),
    lstat: async (path) => toStat(fs.lstatSync(path)),
    readdir: async (path) => fs.readdirSync(path),
    mkdir: async (path, options) => void fs.mkdirSync(scratch(path), options),
    rm: async (path, options) => fs.rmSync(scratch(path), options),
    mv: async (from, to) => fs.renameSync(scratch(from), scratch(to)),
    chmod: async (path, mode) => fs.chmodSync(scratch(path), mode),
    symlink: async (target, path) => fs.symlinkSync(target, scratch(path)),
    readlink: async (path) => fs.readlinkSync(path),
    realpath: async (path) => fs.realpathSync(path),
    utimes: async (path, atime, mtime) => fs.utimesSync(scratch(path), atime, mtime),
  },
  async runNode({ argv, cwd, env, stdin, onOutput, signal }) {
    const child = spawn(process.execPath, argv.slice(1), { cwd, env });
    const ended = new AbortController();
    signal.addEventListener('abort', () => child.kill('SIGKILL'));
    child.stdout.on('data', (bytes) => onOutput('stdout', bytes));
    child.stderr.on('data', (bytes) => onOutput('stderr', bytes));
    child.stdin.on('error', () => {});
    void (async () => {
      for (let chunk; (chunk = await stdin.read(ended.signal));) child.stdin.write(chunk);
      child.stdin.end();
    })();
    const code = await new Promise((resolve) => child.on('close', resolve));
    ended.abort();
    return code ?? 1;
  },
};

function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), content);
  }
}

/** Runs `work` in a fresh folder that holds these files. */
export async function inFolder(files, work) {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tabwright-shell-')));
  try {
    writeFiles(folder, files);
    return await work(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

export async function run(command, cwd, host = {}) {
  const chunks = { stdout: [], stderr: [] };
  const onOutput = (stream, bytes) => chunks[stream].push(bytes);
  const exit = await runShell(command, { ...diskRuntime, cwd, onOutput, ...host });
  return {
    stdout: Buffer.concat(chunks.stdout).toString(),
    stderr: Buffer.concat(chunks.stderr).toString(),
    exit,
  };
}

/** Everything below the folder but .git, as text that shows kinds, bytes and the executable bit. */
export function snapshot(folder, root = folder) {
  const found = {};
  for (const name of fs.readdirSync(folder).filter((name) => name !== '.git')) {
    const path = join(folder, name);
    const stat = fs.lstatSync(path);
    if (stat.isDirectory())
      Object.assign(found, { [relative(root, path)]: '(folder)' }, snapshot(path, root));
    else if (stat.isSymbolicLink()) found[relative(root, path)] = `-> ${fs.readlinkSync(path)}`;
    else
      found[relative(root, path)] =
        (stat.mode & 0o100 ? '(executable) ' : '') + fs.readFileSync(path, 'latin1');
  }
  return found;
}
