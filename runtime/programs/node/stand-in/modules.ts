import { withoutBom } from '../../../../common/encodings.ts';
import { path } from '../builtins/path.ts';
import { fileURLToPath, pathToFileURL } from '../builtins/url.ts';
import type { Context, Exports } from './context.ts';
import { IMPORT, LOAD, toFunctionBody } from './transform.ts';

const EXTENSIONS = ['', '.js', '.mjs', '.cjs', '.jsx', '.ts', '.mts', '.cts', '.tsx', '.json'];
const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname', LOAD, IMPORT];

export interface ModuleRules {
  /** Applies `alias`. */
  rename(specifier: string): string;
  /** Modules that the stand-in supplies, such as 'vitest'. */
  supplied(specifier: string, from: string): unknown;
  /** Values in scope in each file, as `vi` is. */
  scope?(file: string): Exports;
}

interface Loaded {
  exports: unknown;
  /** Set while an async module runs. */
  done?: Promise<unknown>;
}

/**
 * The project's modules for one test file. They are run here, and not by Node, so that they can be mocked, spied
 * on and reset, and may leave out extensions. Packages and built-in modules are left to Node.
 */
export class Modules {
  /** By resolved name. */
  readonly mocks = new Map<string, () => unknown>();
  #loaded = new Map<string, Loaded>();
  readonly #mocked = new Map<string, unknown>();
  /** Who waits for whom, so that a circle of imports does not wait for itself. */
  readonly #waitsFor = new Map<string, string>();
  readonly #context: Context;
  readonly #rules: ModuleRules;

  constructor(context: Context, rules: ModuleRules) {
    this.#context = context;
    this.#rules = rules;
  }

  /** Forgets every module, and keeps the mocks. */
  reset(): void {
    this.#loaded = new Map();
  }

  mock(id: string, factory: (() => unknown) | undefined): void {
    this.#mocked.delete(id);
    if (factory) this.mocks.set(id, factory);
    else this.mocks.delete(id);
  }

  fileAt(base: string): string | undefined {
    const { fs } = this.#context;
    const stems = [base, `${base}/index`, base.replace(/\.[cm]?jsx?$/, '')];
    const found = stems
      .flatMap((stem) => EXTENSIONS.map((extension) => stem + extension))
      .find((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());
    return found && fs.realpathSync(found);
  }

  /** A file of the project, or else the name of a package or a built-in module. */
  resolve(given: string, from: string): string {
    const specifier = this.#rules
      .rename(given.startsWith('file:') ? fileURLToPath(given) : given)
      .replace(/^node:(?!test)/, '');
    if (/^(\/|\.\.?(\/|$))/.test(specifier)) {
      const base = path.resolve(path.dirname(from), specifier);
      return this.fileAt(base) ?? this.#byNode(base, from) ?? base;
    }
    const file = this.#byNode(specifier, from);
    return file?.startsWith('/') && !file.includes('/node_modules/') ? file : specifier;
  }

  #byNode(specifier: string, from: string): string | undefined {
    try {
      return this.#context.requireFrom(from).resolve(specifier);
    } catch {
      return undefined;
    }
  }

  /** The file in `__mocks__` that stands in for a module, if there is one. */
  manualMock(id: string, root: string): string | undefined {
    return this.fileAt(
      id.startsWith('/')
        ? path.join(path.dirname(id), '__mocks__', path.basename(id))
        : path.join(root, '__mocks__', id),
    );
  }

  mocked(id: string): unknown {
    if (!this.#mocked.has(id)) this.#mocked.set(id, this.mocks.get(id)?.());
    return this.#mocked.get(id);
  }

  require(specifier: string, from: string): unknown {
    const supplied = this.#rules.supplied(specifier, from);
    if (supplied) return supplied;
    const id = this.resolve(specifier, from);
    // Only imports are mocked.
    return this.#requireActual(id, from);
  }

  #requireActual(id: string, from: string): unknown {
    return this.#isOwn(id) ? this.#run(id, false).exports : this.#context.requireFrom(from)(id);
  }

  async import(specifier: string, from: string): Promise<unknown> {
    const supplied = this.#rules.supplied(specifier, from);
    if (supplied) return supplied;
    const id = this.resolve(specifier, from);
    if (!this.mocks.has(id) || this.#waitsFor.has(`mock ${id}`)) return this.importActual(id, from);
    // While a factory runs, its own imports of the module get the real one.
    this.#waitsFor.set(`mock ${id}`, id);
    try {
      const exports = (await this.mocked(id)) as Exports;
      return !exports.__esModule ? Object.defineProperty(exports, '__esModule', { value: true }) : exports;
    } finally {
      this.#waitsFor.delete(`mock ${id}`);
    }
  }

  async importActual(id: string, from: string): Promise<unknown> {
    const { loader } = this.#context;
    if (!this.#isOwn(id)) {
      if (id.endsWith('.json')) return this.#requireActual(id, from);
      const namespace = (await loader.import(id, from)) as Exports;
      const inner = Object(namespace.default) as Exports;
      return Object.defineProperty(
        inner.__esModule ? { ...namespace, ...inner } : { ...inner, ...namespace },
        '__esModule',
        { value: true },
      );
    }
    this.#waitsFor.set(from, id);
    try {
      const module = this.#run(id, true);
      let waiter = this.#waitsFor.get(id);
      for (let steps = this.#waitsFor.size; waiter && waiter !== from && steps > 0; steps--)
        waiter = this.#waitsFor.get(waiter);
      if (waiter !== from) await module.done;
      return module.exports;
    } finally {
      this.#waitsFor.delete(from);
    }
  }

  #isOwn(id: string): boolean {
    return id.startsWith('/') && !id.includes('/node_modules/') && this.#context.fs.existsSync(id);
  }

  #run(file: string, alwaysAwaits: boolean): Loaded {
    const known = this.#loaded.get(file);
    if (known) return known;
    const { fs, loader, process, requireFrom } = this.#context;
    const module: Loaded = { exports: {} };
    const source = fs.readFileSync(file, 'utf8');
    if (!/\.([cm]?[jt]s|[jt]sx)$/.test(file)) {
      module.exports = file.endsWith('.json') ? JSON.parse(withoutBom(source)) : {};
      this.#loaded.set(file, module);
      return module;
    }
    const { body, awaits } = toFunctionBody(source, file, alwaysAwaits);
    const scope = this.#rules.scope?.(file) ?? {};
    const require = Object.assign((specifier: string) => this.require(specifier, file), {
      resolve: requireFrom(file).resolve,
      cache: {},
    });
    const load = (specifier: string): Promise<unknown> => this.import(specifier, file);
    const meta = {
      url: pathToFileURL(file).href,
      filename: file,
      dirname: path.dirname(file),
      env: process.env,
    };
    async function importLater(specifier: unknown): Promise<unknown> {
      const exports = (await load(String(specifier))) as Exports;
      return exports.__esModule ? exports : { ...exports, default: exports };
    }
    const run = loader.compiler.script(
      awaits ? `return(async()=>{${body}\n})()` : body,
      [...PARAMETERS, ...Object.keys(scope)],
      { name: file },
    );
    this.#loaded.set(file, module);
    try {
      const result = run.call(
        module.exports,
        module.exports,
        require,
        module,
        file,
        path.dirname(file),
        load,
        Object.assign(importLater, { meta }),
        ...Object.values(scope),
      );
      if (awaits) Object.defineProperty(module, 'done', { value: result });
    } catch (error) {
      this.#loaded.delete(file);
      throw error;
    }
    return module;
  }
}
