import { SUBSTITUTES_FOLDER } from '../../../contract.ts';

/** The parts of a package.json that tell whether the package is native. */
export interface PackageFacts {
  name?: string;
  version?: string;
  optionalDependencies?: Record<string, string>;
}

/** A published package that runs in the place of native code. */
export interface Substitute {
  name: string;
  /** The native package's own version, unless the table gives another. */
  version: string;
  /**
   * Which of its files replaces which file of the native package; 'all' if they are laid out alike. Without this it
   * is a binding, which the package asks for by name once it has found no native one.
   */
  files?: Record<string, string> | 'all';
  needsThreads?: boolean;
}

type Row = Omit<Substitute, 'version'> & { version?: string };

const wasi = (name: string): Row => ({ name, needsThreads: true });

const TABLE: Record<string, Row> = {
  esbuild: { name: 'esbuild-wasm', files: { 'lib/main.js': 'lib/main.js', 'bin/esbuild': 'bin/esbuild' } },
  rollup: { name: '@rollup/wasm-node', files: 'all' },
  lightningcss: { name: 'lightningcss-wasm', files: { 'node/index.js': 'wasm-node.cjs' } },
  // Its 2.6.0 does not start, on Node either.
  '@parcel/watcher': { name: '@parcel/watcher-wasm', version: '2.5.1', files: { 'index.js': 'index.cjs' } },
  '@swc/core': { name: '@swc/wasm' },
  sharp: { name: '@img/sharp-wasm32', needsThreads: true },
  typescript: { name: 'typescript', version: '6', files: { 'bin/tsc': 'bin/tsc', 'lib/tsc.js': 'bin/tsc' } },
  '@typescript/native-preview': {
    name: 'typescript',
    version: '6',
    files: { 'bin/tsgo': 'bin/tsc', 'bin/tsgo.js': 'bin/tsc' },
  },
  'sass-embedded': {
    name: 'sass',
    files: {
      'dist/lib/index.js': 'sass.node.js',
      'dist/lib/index.mjs': 'sass.node.mjs',
      'dist/bin/sass.js': 'sass.js',
    },
  },
  bcrypt: { name: 'bcryptjs', version: '3', files: { 'bcrypt.js': 'index.js' } },
  // These publish a WASI binding with each release, but do not always list it as an optional dependency.
  rolldown: wasi('@rolldown/binding-wasm32-wasi'),
  '@tailwindcss/oxide': wasi('@tailwindcss/oxide-wasm32-wasi'),
  'unrs-resolver': wasi('@unrs/resolver-binding-wasm32-wasi'),
  'oxc-parser': wasi('@oxc-parser/binding-wasm32-wasi'),
  'oxc-resolver': wasi('@oxc-resolver/binding-wasm32-wasi'),
  'oxc-transform': wasi('@oxc-transform/binding-wasm32-wasi'),
  'oxc-minify': wasi('@oxc-minify/binding-wasm32-wasi'),
};

/** Native in every version, though they list no package for each system. */
const BUILT_ON_INSTALL = new Set(['bcrypt']);

const ALTERNATIVES: [names: RegExp, advice: string][] = [
  [/^oxlint/, 'Use ESLint'],
  [/^(oxfmt|dprint)$/, 'Use Prettier'],
  [/^@biomejs\//, 'Use ESLint and Prettier'],
  [/^(canvas|@napi-rs\/canvas)$/, 'Use jimp'],
  [/^(sqlite3|libsql)$/, 'Use better-sqlite3 or node:sqlite'],
  [/^argon2$/, 'Use hash-wasm'],
  [/^node-sass$/, 'Use sass'],
  [/^(turbo|nx)$/, 'Run the scripts with npm run --workspaces or pnpm -r'],
  [/^(bun|deno)$/, 'Use node'],
];

/** Whether this is the name of a build for one operating system, such as `@esbuild/linux-x64`. */
export const namesPlatform = (name: string): boolean =>
  /[-/](linux(musl)?|darwin|win32|windows|android|(free|net|open)bsd|aix|sunos|openharmony)-/.test(name);

export function substituteFor(native: PackageFacts): Substitute | undefined {
  const { name = '', version, optionalDependencies = {} } = native;
  const optional = Object.entries(optionalDependencies);
  // Rollup 3 and TypeScript 6 are JavaScript, and so list none.
  const isNative = BUILT_ON_INSTALL.has(name) || optional.some(([other]) => namesPlatform(other));
  if (!isNative || !version) return undefined;
  const [binding, listed = version] = optional.find(([other]) => other.endsWith('-wasm32-wasi')) ?? [];
  const row = Object.hasOwn(TABLE, name) ? TABLE[name] : binding ? wasi(binding) : undefined;
  const substitute = row && {
    version: row.name === binding ? listed.replace(/^[=^~]/, '') : version,
    ...row,
  };
  // The two become a folder's name.
  return substitute &&
    /^(@\w[\w.-]*\/)?\w[\w.-]*@\d[\w.+-]*$/.test(`${substitute.name}@${substitute.version}`)
    ? substitute
    : undefined;
}

/** Shared memory, and so threads and waiting for another process, exist only where the page is isolated. */
export const hasThreads = (): boolean => typeof SharedArrayBuffer !== 'undefined';

/** The folder that holds a substitute and what it depends on. */
export const rootOf = ({ name, version }: Substitute): string =>
  `${SUBSTITUTES_FOLDER}/${name.replace('/', '+')}@${version}`;

export const folderOfSubstitute = (substitute: Substitute): string =>
  `${rootOf(substitute)}/node_modules/${substitute.name}`;

/** Splits the path of a file in an installed package. */
export function packageAt(path: string): { folder: string; file: string } | undefined {
  const [, folder, file] = /^(.*\/node_modules\/(?:@[^/]+\/)?[^/]+)\/(.+)$/s.exec(path) ?? [];
  return folder && file ? { folder, file } : undefined;
}

export function cannotRun(name: string): string {
  const advice =
    ALTERNATIVES.find(([names]) => names.test(name))?.[1] ?? 'Use a JavaScript or WebAssembly package';
  return `${name} is native code, which this sandbox cannot run. ${advice} instead, or run it on your own machine.`;
}
