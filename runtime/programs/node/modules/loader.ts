import { decode } from '../../../kernel/bytes.ts';
import { Buffer } from '../builtins/buffer.ts';
import { path } from '../builtins/path.ts';
import { fileURLToPath, pathToFileURL } from '../builtins/url.ts';
import { TYPESCRIPT } from '../compile/compiler.ts';
import { codedError } from '../errors.ts';
import { nativeHooks } from '../native/hooks.ts';
import type { NativePackages } from '../native/packages.ts';
import type { Program } from '../program.ts';
import { createCommonJs, parseJson, SYNC_BUILTINS, type CommonJs } from './commonjs.ts';
import { ForeignModule, SourceModule, type EsModule, type ModuleHost } from './module-graph.ts';
import { Resolver } from './resolve.ts';

/** Built-in modules that exist only with the `node:` prefix. */
const PREFIXED_ONLY = /^(test|sea|sqlite)(\/|$)/;

/** Decides what each specifier means and what kind of module each file is, for `import` and `require` alike. */
export class Loader implements ModuleHost {
  readonly compiler: ModuleHost['compiler'];
  readonly blocking?: boolean;
  readonly commonJs: CommonJs;
  /** The file that the process was started with. */
  main?: string;
  readonly #native: NativePackages;
  readonly #program: Program;
  readonly #resolver: Resolver;
  readonly #builtinNames: Set<string>;
  readonly #modules = new Map<string, EsModule>();

  constructor(program: Program, builtinNames: string[]) {
    this.compiler = program.compiler;
    this.blocking = program.blocking;
    this.#program = program;
    this.#native = nativeHooks(program);
    this.#builtinNames = new Set(builtinNames);
    this.#resolver = new Resolver(program.kernel.files, program.options.flags.conditions ?? []);
    this.commonJs = createCommonJs(program, {
      resolver: this.#resolver,
      native: this.#native,
      builtinNames: builtinNames.filter((name) => !PREFIXED_ONLY.test(name)),
      isBuiltin: (specifier) => this.#isBuiltin(specifier),
      isModule: (filename, source) => this.isModule(filename, source),
      requireModule: (filename, source) => this.#requireModule(filename, source),
      importerFor: (filename) => this.importerFor(filename),
    });
  }

  read(filename: string): string {
    return this.compiler.javascript(decode(this.#program.kernel.files.read(filename)), filename);
  }

  isModule(filename: string, source: string): boolean {
    const explicit = /\.([cm])[jt]s$/.exec(filename)?.[1];
    if (explicit) return explicit === 'm';
    const type = this.#resolver.scope(filename)?.manifest.type;
    if (type === 'module') return true;
    return (type !== 'commonjs' || TYPESCRIPT.test(filename)) && this.compiler.isModule(source, filename);
  }

  async import(specifier: string, parent: string, type?: string): Promise<unknown> {
    return this.run(this.fetch(specifier, parent, type));
  }

  async run(module: EsModule): Promise<unknown> {
    if (module instanceof SourceModule) module.link();
    await module.evaluate();
    return module.namespace;
  }

  /** What `import` stands for in a file, given by its path or URL. */
  importerFor = (parent: string): unknown => {
    const importer = async (
      specifier: unknown,
      options?: { with?: { type?: string }; assert?: { type?: string } },
    ): Promise<unknown> => {
      await new Promise<void>((resolve) => this.#program.loop.defer(resolve));
      return this.import(String(specifier), parent, (options?.with ?? options?.assert)?.type);
    };
    if (parent.startsWith('/')) return importer;
    const filename = parent.startsWith('file:') ? fileURLToPath(parent) : undefined;
    const resolve = (specifier: string, other?: string | URL): string => {
      const from = this.#program.options.flags['experimental-import-meta-resolve']
        ? String(other ?? parent)
        : parent;
      try {
        return this.#resolve(specifier, from);
      } catch (error) {
        if (!/^(\.{0,2}\/|[a-z]+:)/.test(specifier)) throw error;
        return new URL(specifier, from).href;
      }
    };
    const main = filename !== undefined && filename === this.main;
    const place = filename && { dirname: path.dirname(filename), filename };
    return Object.assign(importer, {
      meta: Object.assign(Object.create(null), place, { main, resolve, url: parent }),
    });
  };

  fetch(specifier: string, parent: string, type?: string): EsModule {
    const url = this.#resolve(specifier, parent);
    if (url.endsWith('.json') && type !== 'json' && !TYPESCRIPT.test(parent)) {
      const message = `Module "${url}" needs an import attribute of "type: json"`;
      throw codedError(TypeError, 'ERR_IMPORT_ATTRIBUTE_MISSING', message);
    }
    const module = this.#modules.get(url) ?? this.#load(url);
    this.#modules.set(url, module);
    return module;
  }

  explain(error: unknown, url: string): unknown {
    return url.startsWith('file:') ? this.#native.explain(error, fileURLToPath(url)) : error;
  }

  #isBuiltin(specifier: string): boolean {
    if (specifier.startsWith('node:')) return this.#builtinNames.has(specifier.slice('node:'.length));
    return this.#builtinNames.has(specifier) && !PREFIXED_ONLY.test(specifier);
  }

  #resolve(specifier: string, parentPathOrUrl: string): string {
    if (/^(node|data):/.test(specifier)) return specifier;
    if (this.#isBuiltin(specifier)) return `node:${specifier}`;
    const protocol = /^[a-z][a-z\d+.-]*:/i.exec(specifier)?.[0];
    if (protocol && protocol !== 'file:') {
      const message = `Only URLs with a scheme in: file, data, and node are supported by the default ESM loader. Received protocol '${protocol}'`;
      throw codedError(Error, 'ERR_UNSUPPORTED_ESM_URL_SCHEME', message);
    }
    const asker = parentPathOrUrl.startsWith('file:') ? fileURLToPath(parentPathOrUrl) : parentPathOrUrl;
    const parent = asker.endsWith('/') ? `${asker}_` : asker;
    const url =
      protocol || /^\.{0,2}\/|^\.\.?$/.test(specifier)
        ? new URL(specifier, pathToFileURL(parent))
        : undefined;
    const wanted = url ? fileURLToPath(url) : specifier;
    const usual = this.#resolver.resolve({ specifier: wanted, parent, kind: 'import', extensions: [] });
    const found = this.#native.resolve(wanted, parent, usual);
    if (found) return pathToFileURL(found).href + (url ? url.search + url.hash : '');

    if (url && this.#program.kernel.files.find(wanted)) {
      const message = `Directory import '${wanted}' is not supported resolving ES modules imported from ${parent}`;
      throw codedError(Error, 'ERR_UNSUPPORTED_DIR_IMPORT', message);
    }
    const message = `Cannot find ${url ? 'module' : 'package'} '${wanted}' imported from ${parent}`;
    throw codedError(Error, 'ERR_MODULE_NOT_FOUND', message);
  }

  #load(url: string): EsModule {
    if (url.startsWith('node:')) {
      const exports = this.#program.builtin<object>(url.slice('node:'.length));
      const module = new ForeignModule(url, Object.keys(exports), () => exports);
      this.#program.process.setMaxListeners(0).on(SYNC_BUILTINS, () => module.refresh());
      return module;
    }
    if (url.startsWith('data:')) {
      const [, base64, data = ''] = /^[^,]*?(;base64)?,(.*)$/s.exec(url) ?? [];
      return new SourceModule(
        url,
        base64 ? Buffer.from(data, 'base64').toString() : decodeURIComponent(data),
        this,
      );
    }
    const filename = fileURLToPath(url);
    if (filename.endsWith('.json'))
      return new ForeignModule(url, [], () => parseJson(this.read(filename), filename));
    if (!/^(\.([cm]?[jt]s|[jt]sx))?$/.test(path.extname(filename))) {
      const message = `Unknown file extension "${path.extname(filename)}" for ${filename}`;
      throw codedError(TypeError, 'ERR_UNKNOWN_FILE_EXTENSION', message);
    }
    const source = this.read(filename);
    if (this.isModule(filename, source)) return new SourceModule(url, source, this);
    return new ForeignModule(url, this.#commonJsNames(filename, source), () =>
      this.commonJs.Module._load(filename),
    );
  }

  #commonJsNames(filename: string, source: string, seen = new Set<string>()): string[] {
    seen.add(filename);
    const { exports, reexports } = this.compiler.commonJsExports(source, filename);
    const passedOn = reexports.flatMap((specifier) => {
      const file = this.#resolver.resolve({
        specifier,
        parent: filename,
        kind: 'require',
        extensions: ['.js'],
      });
      return file && /\.c?js$/.test(file) && !seen.has(file)
        ? this.#commonJsNames(file, this.read(file), seen)
        : [];
    });
    return [...exports, ...passedOn];
  }

  #requireModule(filename: string, source: string): unknown {
    const url = pathToFileURL(filename).href;
    const module = (this.#modules.get(url) ?? new SourceModule(url, source, this)) as SourceModule;
    this.#modules.set(url, module);
    module.link();
    if (module.awaits()) {
      const message = 'require() cannot be used on an ESM graph with top-level await. Use import() instead.';
      throw codedError(Error, 'ERR_REQUIRE_ASYNC_MODULE', message);
    }
    void module.evaluate();
    const { namespace } = module;
    if ('module.exports' in namespace) return namespace['module.exports'];
    if (!('default' in namespace) || '__esModule' in namespace) return namespace;
    // Code compiled from `import` looks for this mark before it takes `default` as the default export.
    const marked = { __esModule: { value: true, enumerable: true } };
    return Object.create(null, { ...marked, ...Object.getOwnPropertyDescriptors(namespace) });
  }
}
