import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fail, npm, ROOT } from './setup.js';

const SOURCES = [
  'src',
  'runtime',
  'common',
  'public',
  'examples',
  'starters',
  'build',
  ...readdirSync(ROOT).filter((name) => /\.(html|json|ts|js)$/.test(name)),
];
const BUILT = ['dist/index.html', 'lib/cli/main.js', 'lib/harness/index.js'];

/** When a file, or anything in a folder, last changed. Zero if it is not there. */
function changedAt(path) {
  const stats = statSync(join(ROOT, path), { throwIfNoEntry: false });
  const children = stats?.isDirectory() ? readdirSync(join(ROOT, path)) : [];
  return Math.max(stats?.mtimeMs ?? 0, ...children.map((name) => changedAt(join(path, name))));
}

export async function buildIfStale() {
  if (Math.min(...BUILT.map(changedAt)) >= Math.max(...SOURCES.map(changedAt))) return;
  console.error('Building…');
  const { ok, output } = await npm(['run', 'build'], { quiet: true });
  if (!ok) fail(output);
}
