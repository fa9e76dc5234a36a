import { withoutBom } from '../../../../common/encodings.ts';
import { decode } from '../../../kernel/bytes.ts';
import { path } from '../builtins/path.ts';
import { fileURLToPath } from '../builtins/url.ts';
import { codedError, invalidType, lacking, named } from '../errors.ts';
import type { NativePackages } from '../native/packages.ts';
import type { Program } from '../program.ts';
import { moduleExtras } from './module-extras.ts';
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
  _compile(content: string, filename: string): unknown;
}

export interface CommonJs {
  /** Node's `module`. Tools such as proxyquire and ts-node replace its underscored parts, so loading goes through them. */
  Module: {
    _cache: Record<string, CommonJsModule | undefined>;
    _load(request: string, parent?: CommonJsModule | null, isMain?: boolean): unknown;
    _resolveFilename(request: string, parent?: CommonJsModule | null): string;
  };
  /** A module that is not loaded from a file, but requires as if it lay at `filename`. */
  moduleAt(filename: string): CommonJsModule;
  requireOf(module: CommonJsModule): unknown;
}

/** What CommonJS needs of the rest of the loader. */
export interface CommonJsLinks {
  resolver: Resolver;
  native: NativePackages;
  builtinNames: string[];
  isBuiltin(specifier: string): boolean;
  isModule(filename: string, source: string): boolean;
  requireModule(filename: string, source: string): unknown;
  importerFor(filename: string): unknown;
}

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];

export function createCommonJs(program: Program, links: CommonJsLinks): CommonJs {
  const { compiler, kernel, blocking } = program;
  const read = (filename: string): string => decode(kernel.files.read(filename));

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

  const loadScript = (module: CommonJsModule, filename: string): unknown =>
    module._compile(read(filename), filename);
  const extensions: Record<string, typeof loadScript> = Object.assign(Object.create(null), {
    '.js': loadScript,
    '.json': (module: CommonJsModule, filename: string) =>
      (module.exports = parseJson(read(filename), filename)),
    '.node': (_: CommonJsModule, filename: string) => links.native.refuseAddon(filename),
  });

  function resolveFilename(
    request: string,
    parent?: CommonJsModule | null,
    _?: boolean,
    options?: { paths?: string[] },
  ): string {
    if (links.isBuiltin(request)) return request;
    const starts = options?.paths?.map((folder) => path.resolve(program.cwd, folder, '_'));
    const extra =
      program.process.env.NODE_PATH?.split(':').map((folder) => path.resolve(program.cwd, folder)) ?? [];
    const folders = !starts && parent?.paths ? [...parent.paths, ...extra] : undefined;
    for (const from of starts ?? [parent?.filename || path.join(program.cwd, '_')]) {
      const rules = { kind: 'require' as const, extensions: Object.keys(api._extensions), folders };
      const found = links.resolver.resolve({ specifier: request, parent: from, ...rules });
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

  function load(request: string, parent?: CommonJsModule | null, isMain = false): unknown {
    const provided = links.native.provide(request, parent?.filename);
    if (provided !== undefined) return provided;
    if (request.startsWith('node:')) return program.builtin(request.slice('node:'.length));
    const filename = api._resolveFilename(request, parent, isMain);
    const cached = api._cache[filename];
    if (cached) return cached.exports;
    if (links.isBuiltin(filename)) return program.builtin(filename.replace(/^node:/, ''));

    const module = (api._cache[filename] = create(filename, parent));
    if (isMain) program.process.mainModule = Object.assign(module, { id: '.' });
    try {
      module.load(filename);
    } catch (error) {
      throw links.native.explain(error, filename);
    } finally {
      if (!module.loaded) Reflect.deleteProperty(api._cache, filename);
    }
    return module.exports;
  }

  function requireOf(module: CommonJsModule): unknown {
    const require = (request: string): unknown => module.require(request);
    const resolve = (request: string, options?: { paths?: string[] }): string =>
      api._resolveFilename(request, module, false, options);
    resolve.paths = (request: string) => (links.isBuiltin(request) ? null : module.paths);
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
      (api._extensions[path.extname(filename)] ?? api._extensions['.js'])?.(this, filename);
      this.loaded = true;
    },
    require(this: CommonJsModule, request: unknown) {
      if (typeof request !== 'string') throw invalidType('id', 'of type string', request);
      return api._load(request, this, false);
    },
    _compile(this: CommonJsModule, content: string, filename: string) {
      const source = compiler.javascript(content, filename);
      if (links.isModule(filename, source))
        return void (this.exports = links.requireModule(filename, source));
      const run = compiler.script(source, PARAMETERS, { name: filename, blocking });
      const given = [this.exports, requireOf(this), this, filename, path.dirname(filename)];
      return run.call(this.exports, ...given, links.importerFor(filename));
    },
  });

  const api = Object.assign(Module, named({ Module }), {
    ...lacking('module', 'register runMain SourceMap'),
    ...moduleExtras(program, links.resolver),
    _cache: Object.create(null) as CommonJs['Module']['_cache'],
    _pathCache: Object.create(null) as object,
    _extensions: extensions,
    _load: load,
    _resolveFilename: resolveFilename,
    _nodeModulePaths: (from: string) => nodeModulesPaths(path.resolve(program.cwd, from)),
    builtinModules: links.builtinNames,
    isBuiltin: links.isBuiltin,
    globalPaths: [],
    syncBuiltinESMExports: () => program.process.emit(SYNC_BUILTINS),
    wrap: (source: string) => `(function (${PARAMETERS.join(', ')}) { ${source}\n});`,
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
  return { Module: api, moduleAt, requireOf };
}

/** Emitted on `process` when a program asks that imports see what it has changed on built-in modules. */
export const SYNC_BUILTINS = Symbol('syncBuiltinESMExports');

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
