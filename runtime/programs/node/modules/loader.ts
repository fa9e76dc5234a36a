import { path } from '../builtins/path.ts';
import { fileURLToPath, pathToFileURL } from '../builtins/url.ts';
import { plainSource, TYPESCRIPT } from '../compile/compiler.ts';
import type { Attributes } from '../compile/esm.ts';
import { codedError } from '../errors.ts';
import { nativeHooks } from '../native/hooks.ts';
import type { NativePackages } from '../native/packages.ts';
import { noteSourceMap } from '../process/stack-traces.ts';
import type { Program } from '../program.ts';
import { createCommonJs, parseJson, type CommonJs } from './commonjs.ts';
import { AsyncHooks, SyncHooks, textOf, type HookSet, type LoadContext, type Loaded } from './hooks.ts';
import type { ResolveContext, Resolved } from './hooks.ts';
import { ImportSteps } from './import-steps.ts';
import { moduleExtras, SYNC_BUILTINS } from './module-extras.ts';
import { ForeignModule, SourceModule, type EsModule, type ModuleHost } from './module-graph.ts';
import { Resolver } from './resolve.ts';

/** Built-in modules that exist only with the `node:` prefix. */
const PREFIXED_ONLY = /^(test|sea|sqlite)(\/|$)/;

type HookModule = HookSet & { initialize?(data: unknown): unknown };

const urlOf = (pathOrUrl: string): string =>
  pathOrUrl.startsWith('/') ? pathToFileURL(pathOrUrl).href : pathOrUrl;

/** Loads ES modules, and joins them to CommonJS and to the program's hooks. */
export class Loader implements ModuleHost {
  readonly compiler: ModuleHost['compiler'];
  readonly blocking?: boolean;
  readonly commonJs: CommonJs;
  readonly resolver: Resolver;
  readonly hooks = new SyncHooks();
  /** The file that the process was started with. */
  main?: string;
  /** Set if that file turned out to be an ES module only when CommonJS came to run it. */
  mainRunning?: Promise<unknown>;
  readonly #program: Program;
  readonly #native: NativePackages;
  readonly #steps: ImportSteps;
  readonly #builtinNames: string[];
  readonly #modules = new Map<string, EsModule>();
  readonly #loading = new Map<string, Promise<EsModule>>();
  #asyncHooks = new AsyncHooks();
  /** Loads the modules of asynchronous hooks, apart from the program's, as Node's thread for them does. */
  #hookLoader?: Loader;
  #registered?: Promise<unknown>;

  constructor(program: Program, builtinNames: string[]) {
    this.compiler = program.compiler;
    this.blocking = program.blocking;
    this.#program = program;
    this.#builtinNames = builtinNames;
    this.#native = nativeHooks(program);
    this.resolver = new Resolver(program, program.options.flags.conditions ?? []);
    const names = new Set(
      builtinNames.flatMap((name) => [`node:${name}`, PREFIXED_ONLY.test(name) ? [] : name].flat()),
    );
    const isBuiltin = (specifier: string): boolean => names.has(specifier);
    this.#steps = new ImportSteps(program, this.resolver, this.#native, isBuiltin);
    this.commonJs = createCommonJs(program, {
      resolver: this.resolver,
      native: this.#native,
      hooks: this.hooks,
      isBuiltin,
      requireModule: (filename, source, isMain) => this.#requireModule(filename, source, isMain),
      importerFor: (filename) => this.importerFor(filename),
    });
    Object.assign(this.commonJs.Module, moduleExtras(program, this), {
      builtinModules: builtinNames.map((name) => (PREFIXED_ONLY.test(name) ? `node:${name}` : name)),
    });
  }

  /** A file's text as JavaScript. */
  read(filename: string): string {
    const source = plainSource(this.#steps.read(filename));
    return TYPESCRIPT.test(filename) ? this.compiler.stripTypes(source, filename) : source;
  }

  /** `parent` is a path or a URL. The main file has none. */
  async import(specifier: string, parent?: string, attributes: Attributes = {}): Promise<unknown> {
    const parentUrl = parent && urlOf(parent);
    if (this.#registered) await this.#registered;
    if (this.#asyncHooks.sets.length === 0) return this.run(this.fetch(specifier, parentUrl, attributes));
    return this.run(await this.#fetchThroughHooks(specifier, parentUrl, attributes));
  }

  async run(module: EsModule): Promise<unknown> {
    if (module instanceof SourceModule) {
      if (this.#registered) await this.#registered;
      if (this.#asyncHooks.sets.length > 0) await module.fetchImports(this.#fetchThroughHooks);
      module.link();
    }
    await module.evaluate();
    return module.namespace;
  }

  /** Starts a file as the program. Returns a promise if it is run as an ES module. */
  runMain(target: string): Promise<unknown> | undefined {
    const { Module } = this.commonJs;
    const viaImport = this.#registered ?? this.#program.options.flags.import;
    const filename = viaImport
      ? Module._findPath(target, [], true) || target
      : Module._resolveFilename(target);
    this.main = filename;
    // As in Node, a module runs from a promise, so its own promises come before its ticks.
    if (viaImport || this.resolver.declaredFormat(filename)?.startsWith('module'))
      return Promise.resolve().then(() => this.import(urlOf(filename)));
    Module._load(filename, null, true);
    return this.mainRunning;
  }

  /** Node returns only when the hooks are in place. Here it is the next `import` that waits for them. */
  register(specifier: string, parent: string, data?: unknown): void {
    const loader = (this.#hookLoader ??= this.#createHookLoader());
    const release = this.#program.loop.hold();
    const earlier = this.#registered;
    const registered = (async () => {
      await earlier;
      const { initialize, resolve, load } = (await loader.import(specifier, parent)) as HookModule;
      await initialize?.(data);
      this.#asyncHooks.sets.push({ resolve, load });
    })();
    this.#registered = registered.finally(release);
  }

  /** What `import` stands for in a file, given by its path or URL. */
  importerFor = (parent: string): unknown => {
    const importer = async (specifier: unknown, options?: { with?: Attributes }): Promise<unknown> => {
      await new Promise<void>((resolve) => this.#program.loop.defer(resolve));
      return this.import(String(specifier), parent, options?.with);
    };
    if (parent.startsWith('/')) return importer;
    let meta: object | undefined;
    return Object.defineProperty(importer, 'meta', { get: () => (meta ??= this.#metaOf(parent)) });
  };

  fetch(specifier: string, parentUrl: string | undefined, attributes: Attributes): EsModule {
    const resolved = this.#resolve(specifier, this.#context(parentUrl, attributes));
    const { url } = resolved;
    const known = this.#modules.get(url);
    if (known) return known;
    return this.#create(url, this.#load(url, this.#loadContext(resolved, attributes)), parentUrl, attributes);
  }

  resolve(specifier: string, parentUrl: string): Resolved {
    return this.#resolve(specifier, this.#context(parentUrl, {}));
  }

  explain(error: unknown, url: string): unknown {
    return url.startsWith('file:') ? this.#native.explain(error, fileURLToPath(url)) : error;
  }

  #resolve = (specifier: string, context: ResolveContext): Resolved =>
    this.hooks.resolve(specifier, context, this.#steps.resolve);

  #load = (url: string, context: LoadContext): Loaded => this.hooks.load(url, context, this.#steps.load);

  #context(parentURL: string | undefined, importAttributes: Attributes): ResolveContext {
    return { conditions: this.resolver.conditions.import, importAttributes, parentURL };
  }

  #loadContext({ format, importAttributes }: Resolved, attributes: Attributes): LoadContext {
    return {
      conditions: this.resolver.conditions.import,
      format,
      importAttributes: importAttributes ?? attributes,
    };
  }

  #fetchThroughHooks = async (
    specifier: string,
    parentUrl: string | undefined,
    attributes: Attributes,
  ): Promise<EsModule> => {
    const resolved = await this.#asyncHooks.resolve(
      specifier,
      this.#context(parentUrl, attributes),
      this.#resolve,
    );
    const { url } = resolved;
    const known = this.#modules.get(url) ?? this.#loading.get(url);
    if (known) return known;
    const loading = this.#asyncHooks
      .load(url, this.#loadContext(resolved, attributes), this.#load)
      .then(
        (loaded) =>
          this.#modules.get(url) ??
          this.#create(url, loaded, parentUrl, resolved.importAttributes ?? attributes),
      )
      .finally(() => this.#loading.delete(url));
    this.#loading.set(url, loading);
    return loading;
  };

  #createHookLoader(): Loader {
    const program = this.#program;
    // Packages whose hooks register themselves ask on which thread they are.
    const builtin = (name: string): unknown => {
      if (name === 'module') return loader.commonJs.Module;
      const exports = program.builtin<object>(name);
      return name === 'worker_threads'
        ? { ...exports, isMainThread: false, isInternalThread: true }
        : exports;
    };
    const loader = new Loader(Object.create(program, { builtin: { value: builtin } }), this.#builtinNames);
    loader.#asyncHooks = this.#asyncHooks;
    return loader;
  }

  #metaOf(url: string): object {
    const filename = url.startsWith('file:') ? fileURLToPath(url) : undefined;
    const resolve = (specifier: string, other?: string | URL): string => {
      const from = this.#program.options.flags['experimental-import-meta-resolve']
        ? String(other ?? url)
        : url;
      try {
        return this.resolve(String(specifier), from).url;
      } catch (error) {
        // A file need not exist to have an address.
        if ('url' in Object(error)) return (error as { url: string }).url;
        throw error;
      }
    };
    const place = filename && { dirname: path.dirname(filename), filename };
    return Object.assign(Object.create(null), place, {
      main: !!filename && filename === this.main,
      resolve,
      url,
    });
  }

  #create(url: string, loaded: Loaded, parentUrl = '', attributes: Attributes): EsModule {
    if (
      loaded.format === 'json' &&
      attributes.type !== 'json' &&
      !this.hooks.active &&
      !TYPESCRIPT.test(parentUrl)
    ) {
      const message = `Module "${url}" needs an import attribute of "type: json"`;
      throw codedError(TypeError, 'ERR_IMPORT_ATTRIBUTE_MISSING', message);
    }
    const module = this.#translate(url, loaded);
    this.#modules.set(url, module);
    return module;
  }

  #translate(url: string, { format, source }: Loaded): EsModule {
    if (format === 'builtin') {
      const exports = this.#program.builtin<object>(url.slice('node:'.length));
      const module = new ForeignModule(url, Object.keys(exports), () => exports);
      this.#program.process.setMaxListeners(0).on(SYNC_BUILTINS, () => module.refresh());
      return module;
    }
    const filename = url.startsWith('file:') ? fileURLToPath(url) : url;
    const given = source === null || source === undefined ? this.#steps.read(filename) : textOf(source);
    if (format === 'json') return new ForeignModule(url, [], () => parseJson(given, filename));
    const [, kind, types] = /^(module|commonjs)(-typescript)?$/.exec(format ?? '') ?? [];
    if (!kind)
      throw codedError(
        RangeError,
        'ERR_UNKNOWN_MODULE_FORMAT',
        `Unknown module format: ${format} for URL ${url}`,
      );
    const code = (): string =>
      types ? this.compiler.stripTypes(plainSource(given), filename) : plainSource(given);
    noteSourceMap(this.#program, url, given);
    if (kind === 'module') return new SourceModule(url, code(), this);

    // Left as it is on disk, the file is for `require` to read, with whatever has been hooked into that.
    const isHooked = this.hooks.active || this.#asyncHooks.sets.length > 0;
    const isChanged =
      isHooked &&
      (filename === url ||
        !this.#program.kernel.files.find(filename) ||
        given !== this.#steps.read(filename));
    return new ForeignModule(url, ['module.exports', ...this.#commonJsNames(filename, code())], () =>
      isChanged
        ? this.commonJs.loadSource(filename, code(), filename === this.main)
        : this.commonJs.Module._load(filename, null, filename === this.main),
    );
  }

  #commonJsNames(filename: string, source: string, seen = new Set<string>()): string[] {
    seen.add(filename);
    const { exports, reexports } = this.compiler.commonJsExports(source, filename);
    const passedOn = reexports.flatMap((specifier) => {
      const file = this.resolver.resolve({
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

  #requireModule(filename: string, source: string, isMain: boolean): unknown {
    const url = pathToFileURL(filename).href;
    const known = this.#modules.get(url);
    const module = known instanceof SourceModule ? known : new SourceModule(url, source, this);
    if (!known) this.#modules.set(url, module);
    if (isMain) return void (this.mainRunning = Promise.resolve().then(() => this.run(module)));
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
