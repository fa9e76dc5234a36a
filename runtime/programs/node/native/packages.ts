import type * as ChildProcess from 'node:child_process';
import { withoutBom } from '../../../../common/encodings.ts';
import { messageOf } from '../../../../common/errors.ts';
import { encode } from '../../../kernel/bytes.ts';
import {
  cannotRun,
  folderOfSubstitute,
  hasThreads,
  namesPlatform,
  packageAt,
  type PackageFacts,
  type Substitute,
  substituteFor,
} from '../../npm/substitutes/table.ts';
import { path } from '../builtins/path.ts';
import type { Program } from '../program.ts';
import { PROVIDED } from './provided.ts';

export interface NativePackages {
  /** The file to load, given the one that the usual rules found. Fetches a substitute when it is first needed. */
  resolve(specifier: string, parent: string, found: string | undefined): string | undefined;
  /** What the runtime itself supplies for a package's `require`, if anything. */
  provide(request: string, parent: string | undefined): unknown;
  /** What to throw for a module that threw. Packages bury our reason under advice such as deleting the lockfile. */
  explain(error: unknown, file: string): unknown;
  refuseAddon(file: string): never;
}

interface Installed extends PackageFacts {
  folder: string;
  main?: string;
  exports?: unknown;
  substitute?: Substitute;
}

/** How `bindings`, `node-gyp-build` and a plain `require` say that an addon was never compiled. */
const NOT_BUILT =
  /^(Could not locate the bindings file|No native build was found|Cannot find module '.*\.node')/;

/** An error that prints as one line. */
function refusal(message: string, code = 'MODULE_NOT_FOUND'): Error {
  const error = Object.defineProperty(new Error(message), 'code', { value: code, writable: true });
  return Object.assign(error, { stack: `Error: ${message}` });
}

export function create(program: Program): NativePackages {
  const { kernel } = program;
  const installed = new Map<string, Installed>();
  /** By the file that asked for native code: why it got none. */
  const reasons = new Map<string, Error>();
  /** By a binding's file: the file that asked for it. */
  const askers = new Map<string, string>();
  const ready = new Set<string>();

  function packageIn(folder: string): Installed {
    let known = installed.get(folder);
    if (known) return known;
    try {
      const manifest = JSON.parse(withoutBom(program.compiler.texts.read(kernel, `${folder}/package.json`)));
      known = { ...manifest, folder, substitute: substituteFor(manifest) } as Installed;
    } catch {
      known = { folder };
    }
    installed.set(folder, known);
    return known;
  }

  function ownerOf(file: string | undefined): Installed | undefined {
    const folder = file && packageAt(file)?.folder;
    return folder ? packageIn(folder) : undefined;
  }

  function fetchSubstitute(native: Installed, { name }: Substitute): void {
    if (!hasThreads())
      throw refusal(
        `${native.name} is native code. Run npm rebuild to fetch ${name}, which runs in its place.`,
      );
    const { status, stderr } = program
      .builtin<typeof ChildProcess>('child_process')
      .spawnSync('/usr/bin/npm', ['rebuild', native.folder], { cwd: '/', env: {}, encoding: 'utf8' });
    if (status !== 0) throw refusal(stderr.trim().replace(/^npm: /, ''));
  }

  /** The substitute's folder, once it is there. */
  function mount(native: Installed, substitute: Substitute): string {
    const folder = folderOfSubstitute(substitute);
    if (ready.has(folder)) return folder;
    if (!kernel.files.find(folder)) fetchSubstitute(native, substitute);
    ready.add(folder);
    const { version } = packageIn(folder);
    if (version !== native.version && substitute.files) {
      const notice = `${substitute.name} ${version} stands in for ${native.name} ${native.version}, which is native code.\n`;
      kernel.output('stderr', encode(notice));
    }
    return folder;
  }

  /** For a package that asks for its own native part, or for the binding that it falls back on. */
  function resolvePart(asker: Installed, specifier: string, found: string | undefined): string | undefined {
    const [, name = '', subpath] = /^((?:@[^/]+\/)?[^/]+)(.*)$/s.exec(specifier) ?? [];
    const { substitute } = asker;
    if (substitute?.name === name && !substitute.files) {
      if (substitute.needsThreads && !hasThreads())
        throw refusal(
          `${asker.name} needs threads, which the sandbox has only on a cross-origin isolated page.`,
        );
      // One that the project has installed is used as it is, provided that it belongs to this version.
      if (ownerOf(found)?.version === substitute.version) return found;
      const folder = mount(asker, substitute);
      const { main = 'index.js', exports } = packageIn(folder);
      const exported: unknown = Object(exports)[`.${subpath}`];
      return path.join(folder, typeof exported === 'string' ? exported : subpath || main);
    }
    if (namesPlatform(name) && Object.hasOwn(asker.optionalDependencies ?? {}, name))
      throw refusal(cannotRun(asker.name ?? name));
    return found;
  }

  function replacementOf(found: string): string {
    const native = ownerOf(found);
    const files = native?.substitute?.files;
    if (!native?.substitute || !files) return found;
    const file = found.slice(native.folder.length + 1);
    const other = files !== 'all' ? files[file] : /\.json$|\.d\.ts$/.test(file) ? undefined : file;
    return other ? `${mount(native, native.substitute)}/${other}` : found;
  }

  return {
    resolve(specifier, parent, found) {
      const asker = /^[./#]/.test(specifier) ? undefined : ownerOf(parent);
      let part: string | undefined;
      try {
        part = asker ? resolvePart(asker, specifier, found) : found;
      } catch (error) {
        reasons.set(parent, error as Error);
        throw error;
      }
      if (part && asker?.substitute?.name === specifier) askers.set(part, parent);
      return part && replacementOf(part);
    },

    provide(request, parent) {
      // Jest finds an addon by itself, and then requires its full path.
      const owner = ownerOf(request.startsWith('/') && request.endsWith('.node') ? request : parent);
      const provider = owner?.name && Object.hasOwn(PROVIDED, owner.name) ? PROVIDED[owner.name] : undefined;
      return owner && provider?.(request, owner.folder, program);
    },

    explain(error, file) {
      const asker = askers.get(file);
      if (asker) {
        const message = `${ownerOf(file)?.name} did not start: ${messageOf(error)}`;
        reasons.set(asker, new Error(message, { cause: error }));
      }
      const name = ownerOf(file)?.name;
      if (name && error instanceof Error && NOT_BUILT.test(error.message))
        return reasons.get(file) ?? refusal(cannotRun(name));
      return reasons.get(file) ?? error;
    },

    refuseAddon(file) {
      throw refusal(cannotRun(ownerOf(file)?.name ?? file), 'ERR_DLOPEN_FAILED');
    },
  };
}
