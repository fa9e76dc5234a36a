import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Downloads a package that carries its own tests, with what they need, once. Returns its folder. */
export function fetchSuite({ package: name, needs }) {
  const cache = resolve('.cache/suites', name.replaceAll('/', '+'));
  const folder = join(cache, 'package');
  if (existsSync(join(cache, 'complete'))) return folder;

  const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, stdio: 'pipe' });
  rmSync(cache, { recursive: true, force: true });
  mkdirSync(cache, { recursive: true });
  run(cache, 'npm', 'pack', name, '--prefer-offline');
  run(cache, 'tar', 'xzf', readdirSync(cache)[0]);
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...manifest, devDependencies: {} }));
  run(folder, 'npm', 'install', '--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline', ...needs);
  writeFileSync(join(cache, 'complete'), '');
  return folder;
}

/** The count of passing tests in the output of `node --test`, tape or Mocha. */
export function passedIn(output) {
  const [, tap, mocha] = [...output.matchAll(/^# pass +(\d+)$|^ +(\d+) passing/gm)].at(-1) ?? [];
  return Number(tap ?? mocha ?? 0);
}
