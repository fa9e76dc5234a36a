import { withoutBom } from '../../../../common/encodings.ts';
import { path } from '../builtins/path.ts';
import { fileURLToPath, pathToFileURL } from '../builtins/url.ts';
import { COMMONJS_PARAMETERS, plainSource, type ScriptFunction } from '../compile/compiler.ts';
import { codedError, invalidType, named } from '../errors.ts';
import type { NativePackages } from '../native/packages.ts';
import { noteSourceMap } from '../process/stack-traces.ts';
import type { Program } from '../program.ts';
import { textOf, type SyncHooks } from './hooks.ts';
import { nodeModulesPaths, type Resolver } from './resolve.ts';

interface CommonJsModule {
  id: string;
  path: string;
  filename: string;
  exports: unknown;
  loaded: boolean;
  children: CommonJsModule[];
  paths: string[];
  parent?: CommonJsModule | null;
  load(filename: string): void;
  require(request: string): unknown;
  _compile(content: string, filename: string, format?: string | null): unknown;
}

export interface CommonJs {
  /** Node's `module`. Tools such as proxyquire and ts-node replace its underscored parts, so loading goes through them. */
  Module: {
    _cache: Record<string, CommonJsModule | undefined>;
    _load(request: string, parent?: CommonJsModule | null, isMain?: boolean): unknown;
    _resolveFilename(request: string, parent?: CommonJsModule | null): string;
    _findPath(request: string, folders?: string[], isMain?: boolean): string | false;
  };
  /** Like `require`, with the text given. */
  loadSource(filename: string, source: string, isMain: boolean): unknown;
  /** A module that is not loaded from a file, but requires as if it lay at `filename`. */
  moduleAt(filename: string): CommonJsModule;
  requireOf(module: CommonJsModule): unknown;
}

/** What CommonJS needs of the rest of the loader. */
export interface CommonJsLinks {
  resolver: Resolver;
  native: NativePackages;
  hooks: SyncHooks;
  isBuiltin(specifier: string): boolean;
  requireModule(filename: string, source: string, isMain: boolean): unknown;
  importerFor(filename: string): unknown;
}

const WRAPPER = [`(function (${COMMONJS_PARAMETERS.join(', ')}) { `, '\n});'];

export function createCommonJs(program: Program, links: CommonJsLinks): CommonJs {
  const { compiler, kernel, blocking } = program;
  const { resolver, hooks } = links;
  const conditions = resolver.conditions.require;
  /** What a resolve hook said of a file, for the load hook. */
  const resolvedByHook = new Map<string, { url: string; format?: string | null }>();

  function read(filename: string): { source: string; format?: string | null } {
    const fromDisk = (file: string): string => compiler.texts.read(kernel, file);
    // For `require`, a package's type says nothing of a file with no extension. yargs relies on that.
    const declared = path.extname(filename) ? resolver.declaredFormat(filename) : undefined;
    if (!hooks.active) return { source: fromDisk(filename), format: declared };
    const { url = pathToFileURL(filename).href, format = declared } = resolvedByHook.get(filename) ?? {};
    const loaded = hooks.load(url, { conditions, format, importAttributes: {} }, (other, context) => ({
      format: context.format,
      source: fromDisk(fileURLToPath(other)),
    }));
    return { source: textOf(loaded.source), format: loaded.format };
  }

  function Module(this: CommonJsModule, id = '', parent?: CommonJsModule | null): void {
    Object.assign(this, {
      id,
      path: path.dirname(id),
      exports: {},
      filename: null,
      loaded: false,
      children: [],
      paths: [],
    });
    Object.defineProperty(this, 'parent', { value: parent, writable: true, configurable: true });
    parent?.children?.push(this);
  }
  const create = (id: string, parent?: CommonJsModule | null): CommonJsModule =>
    Reflect.construct(Module, [id, parent]);

  function loadScript(module: CommonJsModule, filename: string): void {
    const { source, format } = read(filename);
    if (format === 'json') module.exports = parseJson(source, filename);
    else module._compile(source, filename, format);
  }
  const extensions: Record<string, typeof loadScript> = Object.assign(Object.create(null), {
    '.js': loadScript,
    '.json': (module: CommonJsModule, filename: string) => loadScript(module, filename),
    '.node': (_: CommonJsModule, filename: string) => links.native.refuseAddon(filename),
  });

  function resolveFilename(
    request: string,
    parent?: CommonJsModule | null,
    _?: boolean,
    options?: { paths?: string[]; conditions?: Iterable<string> },
  ): string {
    if (links.isBuiltin(request)) return request;
    const starts = options?.paths?.map((folder) => path.resolve(program.cwd, folder, '_'));
    const extra =
      program.process.env.NODE_PATH?.split(':').map((folder) => path.resolve(program.cwd, folder)) ?? [];
    const folders = !starts && parent?.paths ? [...parent.paths, ...extra] : undefined;
    for (const from of starts ?? [parent?.filename || path.join(program.cwd, '_')]) {
      const rules = { kind: 'require' as const, extensions: Object.keys(api._extensions), folders };
      const chosen = options?.conditions && [...options.conditions];
      const found = resolver.resolve({ specifier: request, parent: from, conditions: chosen, ...rules });
      const file = links.native.resolve(request, from, found);
      if (file) return file;
    }
    const requireStack: string[] = [];
    for (let asker = parent; asker; asker = asker.parent) requireStack.push(asker.filename || asker.id);
    const stack = requireStack.length > 0 ? `\nRequire stack:\n- ${requireStack.join('\n- ')}` : '';
    throw Object.assign(new Error(`Cannot find module '${request}'${stack}`), {
      code: 'MODULE_NOT_FOUND',
      requireStack,
    });
  }

  function findPath(request: string, folders?: string[] | null): string | false {
    const rules = { kind: 'require' as const, extensions: Object.keys(api._extensions) };
    const candidates = path.isAbsolute(request) ? [''] : (folders ?? []);
    for (const folder of candidates) {
      const found = resolver.resolve({
        specifier: request,
        parent: `${folder}/_`,
        folders: [folder],
        ...rules,
      });
      if (found) return found;
    }
    return false;
  }

  function resolveThroughHooks(
    request: string,
    parent?: CommonJsModule | null,
    isMain = false,
    options?: object,
  ): string {
    if (!hooks.active) return api._resolveFilename(request, parent, isMain, options);
    const parentURL =
      parent?.filename && path.isAbsolute(parent.filename) ? pathToFileURL(parent.filename).href : undefined;
    const resolved = hooks.resolve(
      request,
      { conditions, importAttributes: {}, parentURL },
      (specifier, context) => {
        const wanted = specifier.startsWith('file:') ? fileURLToPath(specifier) : specifier;
        const file = api._resolveFilename(wanted, parent, isMain, {
          ...options,
          conditions: context.conditions,
        });
        return { url: links.isBuiltin(file) ? file.replace(/^(node:)?/, 'node:') : pathToFileURL(file).href };
      },
    );
    if (resolved.url === `node:${request}`) return request;
    const filename = resolved.url.startsWith('file:') ? fileURLToPath(resolved.url) : resolved.url;
    resolvedByHook.set(filename, resolved);
    return filename;
  }

  function load(request: string, parent?: CommonJsModule | null, isMain = false): unknown {
    const provided = links.native.provide(request, parent?.filename);
    if (provided !== undefined) return provided;
    const filename = request.startsWith('node:') ? request : resolveThroughHooks(request, parent, isMain);
    if (filename.startsWith('node:')) return program.builtin(filename.slice('node:'.length));
    if (links.isBuiltin(filename) && !api._cache[filename]) return program.builtin(filename);
    return cached(filename, parent, isMain, (module) => module.load(filename));
  }

  function cached(
    filename: string,
    parent: CommonJsModule | null | undefined,
    isMain: boolean,
    run: (module: CommonJsModule) => void,
  ): unknown {
    const known = api._cache[filename];
    if (known) {
      if (parent?.children?.includes(known) === false) parent.children.push(known);
      return known.exports;
    }
    const module = (api._cache[filename] = create(filename, parent));
    if (isMain) program.process.mainModule = Object.assign(module, { id: '.' });
    try {
      run(module);
    } catch (error) {
      throw links.native.explain(error, filename);
    } finally {
      if (!module.loaded) Reflect.deleteProperty(api._cache, filename);
    }
    return module.exports;
  }

  const loadSource = (filename: string, source: string, isMain: boolean): unknown =>
    cached(filename, null, isMain, (module) => {
      Object.assign(module, { filename, paths: nodeModulesPaths(path.dirname(filename)) });
      module._compile(source, filename, 'commonjs');
      module.loaded = true;
    });

  function requireOf(module: CommonJsModule): unknown {
    const require = (request: string): unknown => module.require(request);
    const resolve = (request: string, options?: { paths?: string[] }): string =>
      resolveThroughHooks(request, module, false, options);
    resolve.paths = (request: string) =>
      links.isBuiltin(request) ? null : api._resolveLookupPaths(request, module);
    return Object.assign(require, {
      resolve,
      main: program.process.mainModule,
      extensions: api._extensions,
      cache: api._cache,
    });
  }

  function moduleAt(filename: string): CommonJsModule {
    return Object.assign(create(filename), { filename, paths: nodeModulesPaths(path.dirname(filename)) });
  }

  Object.assign(Module.prototype, {
    load(this: CommonJsModule, filename: string) {
      this.filename = filename;
      this.paths = api._nodeModulePaths(path.dirname(filename));
      const endings = [...path.basename(filename).matchAll(/(?!^)(?=(\..*))/g)].map(([, ending]) => ending);
      const longest = endings.find((ending) => api._extensions[ending as string]);
      api._extensions[longest ?? '.js']?.(this, filename);
      this.loaded = true;
    },
    require(this: CommonJsModule, request: unknown) {
      if (typeof request !== 'string') throw invalidType('id', 'of type string', request);
      return api._load(request, this, false);
    },
    /** A tool that has compiled the file itself passes no format, and the code then shows what it is. */
    _compile(this: CommonJsModule, content: string, filename: string, format?: string | null) {
      const text = plainSource(content);
      const source = format?.endsWith('typescript') ? compiler.stripTypes(text, filename) : text;
      const target = { name: filename, blocking };
      noteSourceMap(program, filename, source);
      if (
        format?.startsWith('module') ||
        (!format?.startsWith('commonjs') && compiler.isModule(source, target))
      ) {
        const isMain = this === program.process.mainModule;
        if (isMain) program.process.mainModule = undefined;
        return void (this.exports = links.requireModule(filename, source, isMain));
      }
      // Tools such as rewire add code of their own to the wrapper.
      const isRewrapped = api.wrap('') !== WRAPPER.join('');
      const run = isRewrapped
        ? (compiler.script(
            `return ${api.wrap(source)}`,
            [],
            target,
          )(links.importerFor(filename)) as ScriptFunction)
        : compiler.script(source, COMMONJS_PARAMETERS, target);
      const given = [this.exports, requireOf(this), this, filename, path.dirname(filename)];
      return run.call(this.exports, ...given, links.importerFor(filename));
    },
  });

  const api = Object.assign(Module, named({ Module }), {
    _cache: Object.create(null) as CommonJs['Module']['_cache'],
    _pathCache: Object.create(null) as object,
    _extensions: extensions,
    _load: load,
    _resolveFilename: resolveFilename,
    _nodeModulePaths: (from: string) => nodeModulesPaths(path.resolve(program.cwd, from)),
    _findPath: findPath,
    _resolveLookupPaths: (request: string, parent?: CommonJsModule) =>
      /^\.\.?(\/|$)/.test(request) ? [path.dirname(parent?.filename ?? '')] : (parent?.paths ?? []),
    // NODE_PATH is read at each `require`.
    _initPaths() {},
    _preloadModules(requests: string[] = []) {
      for (const request of requests) moduleAt(path.join(program.cwd, '_')).require(request);
    },
    isBuiltin: links.isBuiltin,
    globalPaths: [],
    wrapper: [...WRAPPER],
    wrap: (source: string): string => api.wrapper.join(source),
    createRequire(from: string | URL) {
      const filename = String(from).startsWith('file:') ? fileURLToPath(from) : from;
      if (typeof filename === 'string' && path.isAbsolute(filename)) {
        return requireOf(moduleAt(filename.endsWith('/') ? `${filename}noop.js` : filename));
      }
      const expected = 'a file URL object, file URL string, or absolute path string';
      throw codedError(
        TypeError,
        'ERR_INVALID_ARG_VALUE',
        `The argument 'filename' must be ${expected}. Received '${from}'`,
      );
    },
  });
  return { Module: api, loadSource, moduleAt, requireOf };
}

export function parseJson(text: string, filename: string): unknown {
  try {
    return JSON.parse(withoutBom(text));
  } catch (error) {
    const { message, stack } = error as Error;
    throw Object.assign(error as Error, {
      message: `${filename}: ${message}`,
      stack: stack?.replace(message, () => `${filename}: ${message}`),
    });
  }
}
