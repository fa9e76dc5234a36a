import { Buffer } from '../builtins/buffer.ts';
import { path } from '../builtins/path.ts';
import { fileURLToPath, pathToFileURL } from '../builtins/url.ts';
import { plainSource, TYPESCRIPT } from '../compile/compiler.ts';
import { codedError } from '../errors.ts';
import type { NativePackages } from '../native/packages.ts';
import type { Program } from '../program.ts';
import type { LoadContext, Loaded, ResolveContext, Resolved } from './hooks.ts';
import type { Resolver } from './resolve.ts';

const SCRIPT_EXTENSION = /^(\.([cm]?[jt]s|[jt]sx))?$/;

/** What `import` does to find and read a module, when no hook does otherwise. */
export class ImportSteps {
  readonly #program: Program;
  readonly #resolver: Resolver;
  readonly #native: NativePackages;
  readonly #isBuiltin: (specifier: string) => boolean;

  constructor(
    program: Program,
    resolver: Resolver,
    native: NativePackages,
    isBuiltin: (name: string) => boolean,
  ) {
    this.#program = program;
    this.#resolver = resolver;
    this.#native = native;
    this.#isBuiltin = isBuiltin;
  }

  resolve = (specifier: string, { parentURL, conditions }: ResolveContext): Resolved => {
    if (specifier.startsWith('data:')) return { url: specifier };
    if (specifier.startsWith('node:')) return { url: specifier, format: 'builtin' };
    if (this.#isBuiltin(specifier)) return { url: `node:${specifier}`, format: 'builtin' };
    const base = parentURL?.startsWith('file:') ? parentURL : pathToFileURL(`${this.#program.cwd}/`).href;
    const isUrl = /^([a-z][a-z\d+.-]*:|\.{0,2}\/|\.\.?$)/i.test(specifier);
    const url = isUrl
      ? new URL(specifier, parentURL?.startsWith('data:') ? base : (parentURL ?? base))
      : undefined;
    if (url && url.protocol !== 'file:') return { url: url.href };

    const asker = fileURLToPath(base);
    const parent = asker.endsWith('/') ? `${asker}_` : asker;
    const wanted = url ? fileURLToPath(url) : specifier;
    const usual = this.#resolver.resolve({
      specifier: wanted,
      parent,
      kind: 'import',
      extensions: [],
      conditions,
    });
    const found = this.#native.resolve(wanted, parent, usual);
    if (found) {
      const format = this.#resolver.declaredFormat(found);
      return { url: pathToFileURL(found).href + (url ? url.search + url.hash : ''), format };
    }
    const [code, problem] =
      url && this.#program.kernel.files.find(wanted)
        ? ['ERR_UNSUPPORTED_DIR_IMPORT', `Directory import '${wanted}' is not supported resolving ES modules`]
        : ['ERR_MODULE_NOT_FOUND', `Cannot find ${url ? 'module' : 'package'} '${wanted}'`];
    throw Object.assign(
      codedError(Error, code, `${problem} imported from ${asker}`),
      url && { url: url.href },
    );
  };

  load = (url: string, { format }: LoadContext): Loaded => {
    if (url.startsWith('node:')) return { format: 'builtin', source: null };
    if (url.startsWith('data:')) {
      const [, type = '', base64, data = ''] = /^([^,]*?)(;base64)?,(.*)$/s.exec(url) ?? [];
      const source = base64 ? Buffer.from(data, 'base64').toString() : decodeURIComponent(data);
      return { format: format ?? (type.includes('json') ? 'json' : 'module'), source };
    }
    if (!url.startsWith('file:')) {
      const message = `Only URLs with a scheme in: file, data, and node are supported by the default ESM loader. Received protocol '${new URL(url).protocol}'`;
      throw codedError(Error, 'ERR_UNSUPPORTED_ESM_URL_SCHEME', message);
    }
    const filename = fileURLToPath(url);
    const known = format ?? this.#resolver.declaredFormat(filename);
    if (!known && !SCRIPT_EXTENSION.test(path.extname(filename))) {
      const message = `Unknown file extension "${path.extname(filename)}" for ${filename}`;
      throw codedError(TypeError, 'ERR_UNKNOWN_FILE_EXTENSION', message);
    }
    const source = this.read(filename);
    return { format: known && known !== 'typescript' ? known : this.#detect(filename, source), source };
  };

  read(filename: string): string {
    return this.#program.compiler.texts.read(this.#program.kernel, filename);
  }

  #detect(name: string, text: string): string {
    const { compiler, blocking } = this.#program;
    const kindOf = (source: string): string =>
      compiler.isModule(source, { name, blocking }) ? 'module' : 'commonjs';
    if (!TYPESCRIPT.test(name)) return kindOf(plainSource(text));
    try {
      return `${kindOf(compiler.stripTypes(plainSource(text), name))}-typescript`;
    } catch {
      // A hook may know syntax that we do not. If none does, the error comes again.
      return 'module-typescript';
    }
  }
}
