import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { makeFolder } from './disk';

const env = {
  PATH: process.env.PATH,
  HOME: '/nonexistent',
  GIT_CONFIG_NOSYSTEM: '1',
  ...Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((role) => [
      [`GIT_${role}_NAME`, 'A'],
      [`GIT_${role}_EMAIL`, 'a@example.com'],
    ]),
  ),
};

/** Runs a line with this machine's shell and git. Each byte of the output is one character. */
export const real = (cwd, command, input?) =>
  execSync(command, { cwd, env, input, encoding: 'latin1', stdio: 'pipe', maxBuffer: 2 ** 30 });

/** A folder with these files committed on `main`, and then this done to it. */
export function repository(files, then = 'true') {
  const root = makeFolder(files);
  real(root, `git init -q -b main && git add -f . && git commit -qm One && ${then}`);
  return root;
}

export function writeAll(root, files) {
  for (const { path, node } of files) {
    const place = join(root, path);
    fs.mkdirSync(node.kind === 'folder' ? place : dirname(place), { recursive: true });
    if (node.kind === 'symlink') fs.symlinkSync(node.target, place);
    if (node.kind === 'file') fs.writeFileSync(place, node.bytes, { mode: node.executable ? 0o755 : 0o644 });
  }
}

/** All that could be got out of these files: their bytes, and every object as the real git unpacks it. */
export function everythingIn(files) {
  const root = makeFolder(files);
  const plain = files.map(({ path, node }) => {
    const bytes = Buffer.from(node.bytes ?? []);
    return (/\/objects\/\w\w\//.test(path) && node.bytes ? inflateSync(bytes) : bytes).toString('latin1');
  });
  const repositories = files.flatMap(
    ({ path }) => /^(.*\.git(\/modules\/[^/]+)?)\/HEAD$/.exec(path)?.[1] ?? [],
  );
  const objects = repositories.map((gitdir) =>
    real(root, `git --git-dir '${gitdir}' --work-tree . cat-file --batch-all-objects --batch`),
  );
  return [...plain, ...objects].join('\n');
}
