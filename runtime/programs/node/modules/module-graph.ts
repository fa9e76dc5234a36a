import type { Compiler, Target } from '../compile/compiler.ts';
import { DEFAULT, type Attributes, type ParsedModule, type Reference } from '../compile/esm.ts';
import { positionAt, syntaxError } from '../compile/syntax-errors.ts';

/** Links and runs ES modules, in the order and with the live bindings that the language specifies. */

export interface Binding {
  read(): unknown;
  /** Whether its value can change after its module has run. */
  mutable: boolean;
  owner: EsModule;
}

export abstract class EsModule {
  readonly url: string;
  /** Part of an import cycle, so its code may be called before its imports have run. */
  cyclic = false;
  #namespace?: Record<string, unknown>;
  #finished = false;

  constructor(url: string) {
    this.url = url;
  }

  abstract exportNames(seen?: Set<EsModule>): string[];
  abstract binding(name: string, seen?: Set<string>): Binding | undefined;
  /** Runs it once. Returns a promise only if it, or something that it imports, awaits. */
  abstract evaluate(): Promise<void> | undefined;

  get namespace(): Record<string, unknown> {
    if (this.#namespace) return this.#namespace;
    const namespace = (this.#namespace = Object.create(null) as Record<string, unknown>);
    for (const name of this.exportNames().sort()) {
      const binding = this.binding(name);
      if (binding)
        Object.defineProperty(namespace, name, { get: binding.read, enumerable: true, configurable: true });
    }
    Object.preventExtensions(Object.defineProperty(namespace, Symbol.toStringTag, { value: 'Module' }));
    if (this.#finished) this.finish();
    return namespace;
  }

  /** Turns the namespace's getters into plain values where it can, which print and read as Node's do. */
  protected finish(): void {
    this.#finished = true;
    for (const name of Object.keys(this.#namespace ?? {})) {
      const { read, mutable, owner } = this.binding(name) as Binding;
      if (!mutable && owner.#finished) Object.defineProperty(this.#namespace, name, { value: read() });
    }
  }
}

/** CommonJS, JSON or a built-in module, as an `import` sees it. */
export class ForeignModule extends EsModule {
  readonly #names: Set<string>;
  readonly #load: () => unknown;
  #values?: Map<string, unknown>;

  constructor(url: string, names: string[], load: () => unknown) {
    super(url);
    this.#names = new Set([...names, 'default']);
    this.#load = load;
  }

  exportNames(): string[] {
    return [...this.#names];
  }

  binding(name: string): Binding | undefined {
    return this.#names.has(name)
      ? { read: () => this.#values?.get(name), mutable: false, owner: this }
      : undefined;
  }

  evaluate(): undefined {
    if (!this.#values) this.refresh();
  }

  refresh(): void {
    const exports = this.#load();
    const valueOf = (name: string): unknown =>
      name === 'default' || name === 'module.exports' ? exports : Object(exports)[name];
    this.#values = new Map([...this.#names].map((name) => [name, valueOf(name)]));
    this.finish();
  }
}

export interface ModuleHost extends Omit<Target, 'name'> {
  compiler: Compiler;
  /** Finds and parses a module, without running it. */
  fetch(specifier: string, parentUrl: string, attributes: Attributes): EsModule;
  importerFor(url: string): unknown;
  /** What to throw for a module that threw. */
  explain(error: unknown, url: string): unknown;
}

export class SourceModule extends EsModule {
  readonly #source: string;
  readonly #parsed: ParsedModule;
  readonly #host: ModuleHost;
  readonly #dependencies = new Map<string, EsModule>();
  #getters?: Record<string, () => unknown>;
  #body?: () => unknown;
  #outcome?: { pending?: Promise<void> } | { error: unknown };

  constructor(url: string, source: string, host: ModuleHost) {
    super(url);
    this.#source = source;
    this.#parsed = host.compiler.parseModule(source, url);
    this.#host = host;
  }

  get requests(): ParsedModule['requests'] {
    return this.#parsed.requests;
  }

  get topLevelAwait(): boolean {
    return this.#parsed.topLevelAwait;
  }

  /** Does the loading ahead of `link`, for when that cannot be done at once. */
  async fetchImports(
    fetch: (...args: Parameters<ModuleHost['fetch']>) => Promise<EsModule>,
    seen = new Set<EsModule>(),
  ): Promise<void> {
    if (this.#body || seen.has(this)) return;
    seen.add(this);
    const fetches = [...this.requests].map(async ([specifier, attributes]) => {
      const dependency = this.#dependencies.get(specifier) ?? (await fetch(specifier, this.url, attributes));
      this.#dependencies.set(specifier, dependency);
      if (dependency instanceof SourceModule) await dependency.fetchImports(fetch, seen);
    });
    await Promise.all(fetches);
  }

  /** Loads all that it imports, and checks every imported name, before any of them runs. */
  link(): void {
    const order = new Map<SourceModule, number>();
    const open: SourceModule[] = [];
    // Tarjan's algorithm. Returns the earliest module still open that this one leads back to.
    const visit = (module: SourceModule): number => {
      const own = order.size;
      let earliest = own;
      order.set(module, own);
      open.push(module);
      for (const [specifier, attributes] of module.#parsed.requests) {
        const dependency =
          module.#dependencies.get(specifier) ?? module.#host.fetch(specifier, module.url, attributes);
        module.#dependencies.set(specifier, dependency);
        if (!(dependency instanceof SourceModule) || dependency.#body) continue;
        if (dependency === module) module.cyclic = true;
        if (!order.has(dependency)) earliest = Math.min(earliest, visit(dependency));
        else if (open.includes(dependency)) earliest = Math.min(earliest, order.get(dependency) as number);
      }
      const cycle = earliest === own ? open.splice(open.indexOf(module)) : [];
      if (cycle.length > 1) for (const member of cycle) member.cyclic = true;
      return earliest;
    };
    if (!this.#body) visit(this);
    const instantiations = [...order.keys()].map((module) => module.#checkImports());
    for (const instantiate of instantiations) instantiate();
  }

  /** Whether running it would have to wait. */
  awaits(seen = new Set<EsModule>()): boolean {
    if (seen.has(this)) return false;
    seen.add(this);
    const waits = (module: EsModule): boolean => module instanceof SourceModule && module.awaits(seen);
    return this.#parsed.topLevelAwait || [...this.#dependencies.values()].some(waits);
  }

  exportNames(seen = new Set<EsModule>()): string[] {
    if (seen.has(this)) return [];
    seen.add(this);
    const { locals, reexports, stars } = this.#parsed;
    const starred = stars.flatMap((from) => this.#dependency(from).exportNames(seen));
    return [
      ...new Set([...locals.keys(), ...reexports.keys(), ...starred.filter((name) => name !== 'default')]),
    ];
  }

  binding(name: string, seen?: Set<string>): Binding | undefined {
    const { locals, reexports, stars, reassigned } = this.#parsed;
    const local = locals.get(name);
    if (local) return { read: () => this.#read(local), mutable: reassigned.has(local), owner: this };
    const key = `${this.url} ${name}`;
    if (seen?.has(key)) return undefined;
    const visited = (seen ?? new Set<string>()).add(key);
    const reexport = reexports.get(name);
    if (reexport) return this.#follow(reexport, visited);
    for (const from of name === 'default' ? [] : stars) {
      const found = this.#dependency(from).binding(name, visited);
      if (found) return found;
    }
    return undefined;
  }

  evaluate(): Promise<void> | undefined {
    if (this.#outcome) {
      if ('error' in this.#outcome) throw this.#outcome.error;
      return this.#outcome.pending;
    }
    const outcome: { pending?: Promise<void> } = (this.#outcome = {});
    const run = (): Promise<void> | undefined => {
      const result = this.#body?.();
      if (!this.#parsed.topLevelAwait) return void this.finish();
      return (result as Promise<void>).then(() => this.finish());
    };
    try {
      const waits = [...this.requests.keys()].flatMap((from) => this.#dependency(from).evaluate() ?? []);
      return (outcome.pending = waits.length > 0 ? Promise.all(waits).then(run) : run());
    } catch (thrown) {
      const error = this.#host.explain(thrown, this.url);
      this.#outcome = { error };
      throw error;
    }
  }

  /** Returns the step that compiles the module, to be taken once every module has passed. */
  #checkImports(): () => void {
    for (const reference of this.#parsed.reexports.values()) this.#require(reference);
    const bindings = [...this.#parsed.imports].map(
      ([local, reference]) => [local, this.#require(reference)] as const,
    );
    return () => this.#instantiate(bindings);
  }

  #instantiate(bindings: (readonly [string, Binding])[]): void {
    const { compiler, blocking, scope, lineOffset, columnOffset, importerFor } = this.#host;
    const live = Object.create(null) as object;
    const constants: Record<string, unknown> = Object.create(null);
    for (const [local, { read, mutable }] of bindings) {
      Object.defineProperty(mutable || this.cyclic ? live : constants, local, {
        get: read,
        set: refuseAssignment,
      });
    }
    const target = { name: this.url, blocking, scope, lineOffset, columnOffset };
    const compiled = compiler.module(this.#source, Object.getOwnPropertyNames(live), target);
    const start = compiled(live, importerFor(this.url), (getters) => {
      this.#getters = getters;
      return constants;
    });
    if (this.#parsed.topLevelAwait) return void (this.#body = () => start());
    const steps = start() as Generator;
    steps.next();
    this.#body = () => steps.next();
  }

  #read(local: string): unknown {
    if (!this.#getters) throw new ReferenceError(`Cannot access '${local}' before initialization`);
    const value = this.#getters[local]?.();
    if (local === DEFAULT && typeof value === 'function' && value.name === DEFAULT) {
      Object.defineProperty(value, 'name', { value: 'default' });
    }
    return value;
  }

  #dependency(specifier: string): EsModule {
    return this.#dependencies.get(specifier) as EsModule;
  }

  #follow({ from, name }: Reference, seen?: Set<string>): Binding | undefined {
    const owner = this.#dependency(from);
    return name === undefined
      ? { read: () => owner.namespace, mutable: false, owner }
      : owner.binding(name, seen);
  }

  #require(reference: Reference & { at: number }): Binding {
    const binding = this.#follow(reference);
    if (binding) return binding;
    const { from, name, at } = reference;
    const owner = this.#dependency(from);
    const message =
      owner instanceof ForeignModule && /^file:.*(?<!\.json)$/.test(owner.url)
        ? `Named export '${name}' not found. The requested module '${from}' is a CommonJS module, which may not ` +
          'support all module.exports as named exports.\nCommonJS modules can always be imported via the default ' +
          `export, for example using:\n\nimport pkg from '${from}';\nconst { ${name} } = pkg;\n`
        : `The requested module '${from}' does not provide an export named '${name}'`;
    throw syntaxError(message, this.#source, this.url, positionAt(this.#source, at));
  }
}

function refuseAssignment(): never {
  throw new TypeError('Assignment to constant variable.');
}
