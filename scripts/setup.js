import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = join(fileURLToPath(import.meta.url), '../..');

/** Taken now: loading Vite sets NODE_ENV, and a build that inherited it would be a development build. */
const STARTING_ENV = { ...process.env };

const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));

/** Runs a program in the project's folder. With `quiet`, its output is returned and not shown. */
function run(command, args, { quiet = false, env, shell } = {}) {
  const child = spawn(command, args, {
    cwd: ROOT,
    env: { ...STARTING_ENV, ...env },
    stdio: quiet ? ['ignore', 'pipe', 'pipe'] : 'inherit',
    shell,
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => (output += chunk));
  return new Promise((resolve) => {
    child.on('error', (error) => resolve({ ok: false, output: error.message }));
    child.on('close', (code) => resolve({ ok: code === 0, output }));
  });
}

/** Runs npm. It is a batch file on Windows, which only a shell can start. */
export function npm(args, options) {
  return run('npm', args, { ...options, shell: process.platform === 'win32' });
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}

export async function installPackages() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    fail(`Tabwright needs Node 20.19 or later, and this is ${process.version}. See https://nodejs.org.`);
  }
  if (hasPackages()) return;
  console.log('Installing packages…');
  const { ok } = await npm(['ci', '--include=dev', '--no-audit', '--no-fund']);
  if (!ok) fail('The packages could not be installed. npm says why above.');
}

/** Whether all that the lockfile names is installed, at that version. */
function hasPackages() {
  return Object.entries(readJson('package-lock.json').packages).every(([path, { version, optional }]) => {
    const manifest = join(path, 'package.json');
    return (
      path === '' || optional || (existsSync(join(ROOT, manifest)) && readJson(manifest).version === version)
    );
  });
}

/** Finds a Chromium, or installs one: with apt where that needs no password, else Playwright's own. */
export async function installChromium() {
  // Node 20 cannot import TypeScript by itself.
  const { runnerImport } = await import('vite');
  const { findChromium } = (await runnerImport(join(ROOT, 'src/cli/chromium.ts'))).module;
  const require = createRequire(import.meta.url);
  const found = () => findChromium() ?? require('playwright-core').chromium.executablePath();
  if (existsSync(found())) return { ok: true, output: '' };
  if (process.env.CHROME_PATH)
    return { ok: false, output: `CHROME_PATH is ${found()}, and there is nothing there.` };

  let output = '';
  // Ubuntu's package only points to a snap, which does not run in a container.
  if (
    existsSync('/etc/debian_version') &&
    !/^ID(_LIKE)?=.*ubuntu/m.test(readFileSync('/etc/os-release', 'utf8'))
  ) {
    const [first, ...apt] = [
      ...(process.getuid() === 0 ? [] : ['sudo', '-n']),
      'env',
      'DEBIAN_FRONTEND=noninteractive',
      'apt-get',
      '-y',
      '-o',
      'DPkg::Lock::Timeout=120',
    ];
    for (const args of [['update'], ['install', '--no-install-recommends', 'chromium', 'fonts-liberation']]) {
      output += (await run(first, [...apt, ...args], { quiet: true })).output;
    }
    if (findChromium()) return { ok: true, output };
  }
  const playwright = join(dirname(require.resolve('playwright-core/package.json')), 'cli.js');
  const libraries = process.getuid?.() === 0 ? ['--with-deps'] : [];
  output += (await run(process.execPath, [playwright, 'install', ...libraries, 'chromium'], { quiet: true }))
    .output;
  return {
    ok: existsSync(found()),
    output: `${output}\nInstall Chromium or Chrome, or set CHROME_PATH to one.`,
  };
}
