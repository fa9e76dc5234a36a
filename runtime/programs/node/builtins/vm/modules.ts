import type { Target } from '../../compile/compiler.ts';
import type { Attributes } from '../../compile/esm.ts';
import { codedError, named } from '../../errors.ts';
import { EsModule, SourceModule, type Binding } from '../../modules/module-graph.ts';
import type { Program } from '../../program.ts';

interface ModuleOptions {
  identifier?: string;
  context?: object;
  lineOffset?: number;
  columnOffset?: number;
  initializeImportMeta?(meta: object, module: unknown): void;
  importModuleDynamically?: unknown;
}

/** What these classes need of the rest of `vm`. */
export interface ModuleLinks {
  targetOf(options: ModuleOptions & { filename: string }, context?: object): Target;
  importerOf(options: ModuleOptions, referrer: unknown): object;
}

type ModuleClasses = Record<
  'Module' | 'SourceTextModule' | 'SyntheticModule',
  new (...args: never[]) => { status: Status; error: unknown; namespace: object }
>;

type Status = 'unlinked' | 'linking' | 'linked' | 'evaluating' | 'evaluated' | 'errored';

/** A module whose exports a callback sets. */
class SettableModule extends EsModule {
  readonly values: Map<string, unknown>;
  #run?: () => unknown;

  constructor(url: string, names: string[], run: () => unknown) {
    super(url);
    this.values = new Map(names.map((name) => [name, undefined]));
    this.#run = run;
  }

  exportNames(): string[] {
    return [...this.values.keys()];
  }

  binding(name: string): Binding | undefined {
    return this.values.has(name)
      ? { read: () => this.values.get(name), mutable: true, owner: this }
      : undefined;
  }

  evaluate(): undefined {
    const run = this.#run;
    this.#run = undefined;
    run?.();
  }
}

/** `vm.SourceTextModule` and its kin, on the same module graph that `import` uses. */
export function moduleClasses({ compiler }: Program, links: ModuleLinks): ModuleClasses {
  const records = new WeakMap<object, EsModule>();
  const dependencies = new WeakMap<Module, Map<string, Module>>();
  const recordOf = (module: Module): EsModule => records.get(module) as EsModule;
  const wrongStatus = (wanted: string): Error =>
    codedError(Error, 'ERR_VM_MODULE_STATUS', `Module status must ${wanted}`);
  let count = 0;

  /** The module, and all that it imports. */
  function graphOf(root: Module): Set<Module> {
    const all = new Set([root]);
    for (const module of all) for (const next of dependencies.get(module)?.values() ?? []) all.add(next);
    return all;
  }

  class Module {
    readonly identifier: string;
    readonly context?: object;
    status: Status = 'unlinked';
    error: unknown;
    #fetched?: Promise<unknown>;

    constructor({ identifier = `vm:module(${count++})`, context }: ModuleOptions) {
      this.identifier = identifier;
      this.context = context;
    }

    get namespace(): object {
      if (this.status === 'unlinked' || this.status === 'linking')
        throw wrongStatus('not be unlinked or linking');
      return recordOf(this).namespace;
    }

    get moduleRequests(): { specifier: string; attributes: Attributes; phase: string }[] {
      const record = recordOf(this);
      const requests = record instanceof SourceModule ? [...record.requests] : [];
      return requests.map(([specifier, attributes]) => ({ specifier, attributes, phase: 'evaluation' }));
    }

    async link(
      linker: (specifier: string, referrer: Module, extra: object) => Module | Promise<Module>,
    ): Promise<void> {
      const seen = new Set<Module>();
      const visit = async (module: Module): Promise<void> => {
        if (seen.has(module) || (module.status !== 'unlinked' && module.status !== 'linking')) return;
        seen.add(module);
        module.status = 'linking';
        await (module.#fetched ??= Promise.all(
          module.moduleRequests.map(async ({ specifier, attributes }) =>
            linker(specifier, module, { attributes, assert: attributes }),
          ),
        ).then((modules) => module.linkRequests(modules)));
        await Promise.all([...(dependencies.get(module)?.values() ?? [])].map(visit));
      };
      try {
        await visit(this);
        this.instantiate();
      } catch (error) {
        Object.assign(this, { status: 'errored', error });
        throw error;
      }
    }

    linkRequests(modules: Module[]): void {
      if (!modules.every((module) => records.has(module)))
        throw codedError(Error, 'ERR_VM_MODULE_NOT_MODULE', 'Provided module is not an instance of Module');
      dependencies.set(
        this,
        new Map(this.moduleRequests.map(({ specifier }, at) => [specifier, modules[at] as Module])),
      );
    }

    instantiate(): void {
      const record = recordOf(this);
      if (record instanceof SourceModule) record.link();
      for (const module of graphOf(this))
        if (/^(unlinked|linking)$/.test(module.status)) module.status = 'linked';
    }

    /** Not an async function, since a module that awaits nothing has run by the time this returns. */
    evaluate(): Promise<void> {
      if (this.status === 'unlinked' || this.status === 'linking')
        return Promise.reject(wrongStatus('be one of linked, evaluated, or errored'));
      const starting = [...graphOf(this)].filter(({ status }) => status === 'linked');
      for (const module of starting) module.status = 'evaluating';
      const done = (): void => starting.forEach((module) => (module.status = 'evaluated'));
      const failed = (error: unknown): Promise<never> => {
        for (const module of starting) module.status = 'linked';
        Object.assign(this, { status: 'errored', error });
        return Promise.reject(error);
      };
      try {
        return recordOf(this).evaluate()?.then(done, failed) ?? Promise.resolve(done());
      } catch (error) {
        return failed(error);
      }
    }
  }

  class SourceTextModule extends Module {
    constructor(source: string, options: ModuleOptions = {}) {
      super(options);
      const target = links.targetOf({ ...options, filename: this.identifier }, options.context);
      let meta: object | undefined;
      const metaOf = (): object => {
        if (!meta) options.initializeImportMeta?.((meta = Object.create(null) as object), this);
        return (meta ??= {});
      };
      const importer = Object.defineProperty(links.importerOf(options, this), 'meta', { get: metaOf });
      const fetch = (specifier: string): EsModule => {
        const module = dependencies.get(this)?.get(specifier);
        if (module) return recordOf(module);
        throw codedError(Error, 'ERR_VM_MODULE_LINK_FAILURE', `request for '${specifier}' is not linked`);
      };
      const host = {
        ...target,
        compiler,
        fetch,
        importerFor: () => importer,
        explain: (error: unknown) => error,
      };
      records.set(this, new SourceModule(this.identifier, source.replace(/^#!/, '//'), host));
    }

    get dependencySpecifiers(): string[] {
      return this.moduleRequests.map(({ specifier }) => specifier);
    }

    hasTopLevelAwait(): boolean {
      return (recordOf(this) as SourceModule).topLevelAwait;
    }

    hasAsyncGraph(): boolean {
      return (recordOf(this) as SourceModule).awaits();
    }
  }

  class SyntheticModule extends Module {
    constructor(names: string[], run: () => unknown, options: ModuleOptions = {}) {
      super(options);
      this.status = 'linked';
      records.set(this, new SettableModule(this.identifier, names, () => run.call(this)));
    }

    setExport(name: string, value: unknown): void {
      const { values } = recordOf(this) as SettableModule;
      if (!values.has(name)) throw new ReferenceError(`Export '${name}' is not defined in module`);
      values.set(name, value);
    }
  }

  return named({ Module, SourceTextModule, SyntheticModule });
}
