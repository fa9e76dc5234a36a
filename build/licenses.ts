import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** Bundled by the build's own doing, so that no import names them. */
const ADDED_BY_THE_BUILD = [
  '@fontsource-variable/inter',
  '@fontsource-variable/jetbrains-mono',
  'pyodide',
  'unenv',
];
/** Tools of the build, and packages that are loaded from the user's own installation. */
const NOT_BUNDLED = ['esbuild', 'vite', 'subset-font', 'prettier', 'playwright-core', 'vitest'];
const IMPORT = /(?:\bfrom |\bimport ?\(?|\brequire\()['"]((?:@[\w.-]+\/)?\w[\w.-]*)(?=[/'"])/g;

interface Manifest {
  name: string;
  version: string;
  license?: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

const manifestIn = (folder: string): Manifest =>
  JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/**
 * The licence of each package that the source imports, and of all that those depend on. Four bundlers take part in
 * a build, so this goes by the source: it may list a package that was shaken out, but misses none.
 */
export function licenses(): string {
  const { dependencies, devDependencies } = manifestIn('.');
  const declared = { ...dependencies, ...devDependencies };
  const imported = ['src', 'runtime', 'common', 'build']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, String(path))))
    .filter((path) => /\.(ts|c?js|svelte|css)$/.test(path))
    .flatMap((path) => [...readFileSync(path, 'utf8').matchAll(IMPORT)].map(([, name = '']) => name))
    .filter((name) => Object.hasOwn(declared, name) && !NOT_BUNDLED.includes(name));

  const folders = new Set([...imported, ...ADDED_BY_THE_BUILD].flatMap((name) => find(name, resolve('.'))));
  for (const folder of folders) {
    const names = Object.keys(manifestIn(folder).dependencies ?? {}).filter(
      (name) => !name.startsWith('@types/'),
    );
    for (const found of names.flatMap((name) => find(name, folder))) folders.add(found);
  }
  const own = `Tabwright\n\n${readFileSync('LICENSE', 'utf8')}\nIt includes code and fonts from the packages below.\n`;
  return [own, ...[...folders].map(noticeOf).sort()].join(`\n${'-'.repeat(80)}\n\n`);
}

function find(name: string, from: string): string[] {
  const folder = join(from, 'node_modules', name);
  if (existsSync(folder)) return [folder];
  return dirname(from) === from ? [] : find(name, dirname(from));
}

function noticeOf(folder: string): string {
  const { name, version, license = 'see below' } = manifestIn(folder);
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((item) => item.isFile() && /^(licen[cs]e|copying|notice|third.?party)/i.test(item.name))
    .map((item) => readFileSync(join(folder, item.name), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n') + '\n';
}
