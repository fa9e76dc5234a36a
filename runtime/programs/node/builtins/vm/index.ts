import type { ScriptFunction, Target } from '../../compile/compiler.ts';
import type { Attributes } from '../../compile/esm.ts';
import { codedError, invalidType, lacking, named } from '../../errors.ts';
import type { Loader } from '../../modules/loader.ts';
import type { Callback, Program } from '../../program.ts';
import { Context } from './context.ts';
import { moduleClasses } from './modules.ts';
import { compileExpression, runScript } from './scripts.ts';

interface Options {
  filename?: string;
  lineOffset?: number;
  columnOffset?: number;
  timeout?: number;
  importModuleDynamically?: unknown;
  parsingContext?: object;
}

const constants = {
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol('vm_dynamic_import_main_context_default'),
  DONT_CONTEXTIFY: Symbol('vm_context_no_contextify'),
};

const optionsOf = (given?: string | Options): Options =>
  typeof given === 'string' ? { filename: given } : (given ?? {});

export function create(program: Program, loader: Loader): object {
  const { compiler, blocking, realm } = program;
  const contexts = new WeakMap<object, Context>();
  const environments = new WeakSet<Context>();
  let undoBuiltIns: (() => void) | undefined;

  function contextOf(sandbox: object): Context {
    const context = contexts.get(sandbox);
    if (!context) throw invalidType('contextifiedObject', 'an vm.Context', sandbox);
    // Contexts share Date, Math and the like, so what one test file did to them is undone as the next one starts.
    if (!environments.has(context) && context.imitatesNode) {
      environments.add(context);
      undoBuiltIns ??= realm.markBuiltIns();
      undoBuiltIns();
    }
    return context;
  }

  function targetOf(
    { filename = 'evalmachine.<anonymous>', lineOffset, columnOffset }: Options,
    sandbox?: object,
  ): Target {
    return { name: filename, blocking, lineOffset, columnOffset, scope: sandbox && contextOf(sandbox).scope };
  }

  function importerOf({ importModuleDynamically: given, filename }: Options, referrer: unknown): object {
    if (given === constants.USE_MAIN_CONTEXT_DEFAULT_LOADER)
      return loader.importerFor(
        /^(\/|file:)/.test(filename ?? '') ? (filename as string) : `${program.cwd}/`,
      ) as object;
    return async (specifier: unknown, options?: { with?: Attributes }) => {
      if (typeof given !== 'function')
        throw codedError(
          TypeError,
          'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING',
          'A dynamic import callback was not specified.',
        );
      const result: unknown = await given(String(specifier), referrer, options?.with ?? {}, 'evaluation');
      if (!(result instanceof modules.Module)) return result;
      if (result.status === 'errored') throw result.error;
      return result.namespace;
    };
  }

  function createContext(given: object | symbol = constants.DONT_CONTEXTIFY): object {
    const sandbox = given === constants.DONT_CONTEXTIFY ? undefined : given;
    if (sandbox !== undefined && Object(sandbox) !== sandbox)
      throw invalidType('contextObject', 'of type object', given);
    if (contexts.has(sandbox as object)) return sandbox as object;
    const context = new Context(sandbox as object | undefined, ({ global }) => ({
      run: (code) => runInContext(code, global),
      compile: (body, parameters) => compileFunction(body, parameters, { parsingContext: global }),
    }));
    const outside = (sandbox ?? context.global) as object;
    contexts.set(context.global, context).set(outside, context);
    return outside;
  }

  function runInContext(
    code: string,
    sandbox: object,
    given?: string | Options,
    referrer?: unknown,
  ): unknown {
    const options = optionsOf(given);
    const [context, target] = [contextOf(sandbox), targetOf(options, sandbox)];
    const importer = importerOf(options, referrer);
    // Only small code, and code that has to be watched, is worth the search for undeclared variables.
    const isLarge = code.length > 2000 || code === 'this' || context.imitatesNode;
    const expression = isLarge && !options.timeout && compileExpression(code, compiler, target);
    if (expression) return expression.call(context.global, importer);
    return runScript(code, context, { compiler, target, importer, timeout: options.timeout });
  }

  function runInThisContext(code: string, given?: string | Options): unknown {
    return compiler.global(code, targetOf(optionsOf(given)));
  }

  function compileFunction(code: string, parameters: string[] = [], options: Options = {}): ScriptFunction {
    const target = targetOf({ filename: '', ...options }, options.parsingContext);
    const head = `return(function(${parameters}){`;
    const columnOffset = (target.columnOffset ?? 0) - head.length;
    const make = compiler.script(`${head}${code.replace(/^#!/, '//')}\n})`, [], { ...target, columnOffset });
    const made = make((...args: unknown[]) =>
      (importerOf(options, made) as Callback)(...args),
    ) as ScriptFunction;
    return made;
  }

  class Script {
    readonly sourceMapURL?: string;
    readonly #code: string;
    readonly #options: Options;

    constructor(code: unknown, given?: string | Options) {
      this.#code = String(code).replace(/^#!/, '//');
      this.#options = optionsOf(given);
      // Syntax errors are due now. An expression is compiled as `runInContext` will want it.
      const target = targetOf(this.#options);
      if (!compileExpression(this.#code, compiler, { ...target, scope: {} }))
        compiler.script(this.#code, [], target);
    }

    runInThisContext(): unknown {
      return runInThisContext(this.#code, this.#options);
    }

    runInContext(sandbox: object, { timeout }: Options = {}): unknown {
      return runInContext(this.#code, sandbox, { ...this.#options, timeout }, this);
    }

    runInNewContext(sandbox?: object, options?: Options): unknown {
      return this.runInContext(createContext(sandbox), options);
    }

    /** The engine's own cache is out of reach, and it does without this. */
    createCachedData(): Uint8Array {
      return program.builtin<typeof import('node:buffer')>('buffer').Buffer.alloc(0);
    }
  }

  const modules = moduleClasses(program, { targetOf, importerOf });
  return {
    ...lacking('vm', 'measureMemory'),
    ...{ ...named({ Script }), constants, compileFunction, createContext, runInContext, runInThisContext },
    // Jest takes their presence as the wish to run ES modules.
    ...(program.options.flags['experimental-vm-modules'] && modules),
    runInNewContext: (code: string, sandbox?: object, options?: Options) =>
      runInContext(code, createContext(sandbox), options),
    createScript: (code: string, options?: Options) => new Script(code, options),
    isContext: (value: object) => contexts.has(value),
  };
}
