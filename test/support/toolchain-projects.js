import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';

const CACHE = resolve('.cache/toolchains');
const LIST = resolve('../shared/data/projects.json');

export const PROJECTS = existsSync(LIST) ? JSON.parse(readFileSync(LIST, 'utf8')) : [];

/** Today's tools need Node 24 to run natively. Where this is an older one, conda-forge's is installed. */
function node24() {
  if (Number.parseInt(process.versions.node) >= 24) return dirname(process.execPath);
  const prefix = resolve('.cache/node24');
  if (!existsSync(join(prefix, 'bin/node')))
    execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', 'nodejs=24']);
  return join(prefix, 'bin');
}

const hasNode24 = () =>
  Number.parseInt(process.versions.node) >= 24 || !spawnSync('micromamba', ['--version']).error;

/** Why the projects cannot be used on this machine, if they cannot. */
export const lacking = () =>
  PROJECTS.length === 0
    ? '../shared/data/projects.json is absent'
    : !hasNode24() && 'These projects need Node 24, or micromamba to install it';

/** Runs a line of bash on this machine's own Node 24. */
export function natively(command, cwd) {
  const env = { ...process.env, PATH: node24() + delimiter + process.env.PATH };
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync('bash', ['-c', command], { cwd, env, encoding: 'utf8' });
  return { code: status, output: stdout + stderr, milliseconds: performance.now() - started };
}

/** The project as its user would have it, installed by this machine's npm. It is made once, so do not change it. */
export function installedProject(name) {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  const { create, files, needs } = PROJECTS.find((project) => project.name === name);
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  const run = (command) => {
    const { code, output } = natively(command, draft);
    if (code !== 0) throw new Error(`${command} failed:\n${output}`);
  };
  if (create) run(create);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(draft, path)), { recursive: true });
    writeFileSync(join(draft, path), text);
  }
  run(`npm install --save-dev --ignore-scripts --no-audit --no-fund --prefer-offline ${needs.join(' ')}`);
  // Another test may have been quicker.
  if (!existsSync(folder)) renameSync(draft, folder);
  return folder;
}

export function copyOfProject(name, target) {
  cpSync(installedProject(name), target, { recursive: true, verbatimSymlinks: true });
  return target;
}
