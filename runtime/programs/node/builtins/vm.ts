import { parseScript } from '../compile/esm.ts';
import { invalidType, lacking, named, unavailable } from '../errors.ts';
import type { Program } from '../program.ts';

type Options = string | { filename?: string; timeout?: number } | undefined;

/** Node's own globals, which a new context starts without. */
const HOST_GLOBALS =
  /^(process|Buffer|global|require|module|exports|fetch|(set|clear)(Timeout|Interval|Immediate))$/;

/** A context has its own variables, but shares Object, Array and the like with the program: a worker has one realm. */
export function createVm({ compiler, blocking }: Program): object {
  const contexts = new WeakSet<object>();

  function nameOf(options: Options): string {
    if (typeof options === 'object' && options.timeout) throw unavailable("vm's timeout option");
    return (typeof options === 'string' ? options : options?.filename) ?? 'evalmachine.<anonymous>';
  }

  function createContext(sandbox: object = {}): object {
    contexts.add(sandbox);
    return sandbox;
  }

  function runInContext(code: string, context: object, options?: Options): unknown {
    if (!contexts.has(context)) throw invalidType('contextifiedObject', 'an vm.Context', context);
    const scope: object = new Proxy(context, {
      has: (_, key) => key !== 'eval' && key !== '_$code_',
      get(_, key) {
        if (key in context) return Reflect.get(context, key);
        if (key === 'globalThis') return scope;
        return typeof key === 'string' && !HOST_GLOBALS.test(key) ? Reflect.get(globalThis, key) : undefined;
      },
    });
    // A `var` is assigned through the scope. A function declaration is not, so it is copied there first.
    const tree = parseScript(code);
    const functions = (tree.type === 'Program' ? tree.body : []).flatMap((node) =>
      node.type === 'FunctionDeclaration' ? node.id.name : [],
    );
    const copies = functions.map((name) => `void(this.${name}=${name});`).join('');
    const run = new Function('_$scope_', '_$code_', 'with(_$scope_)return eval(_$code_)');
    return run.call(
      scope,
      scope,
      `${copies ? `{${copies}${code}\n}` : code}\n//# sourceURL=${encodeURI(nameOf(options))}`,
    );
  }

  const runInThisContext = (code: string, options?: Options): unknown =>
    compiler.global(code, { name: nameOf(options), blocking });
  const runInNewContext = (code: string, sandbox?: object, options?: Options): unknown =>
    runInContext(code, createContext(sandbox), options);

  class Script {
    readonly #code: string;
    readonly #options: object;

    constructor(code: string, options?: Options) {
      compiler.script(code, [], { name: nameOf(options) });
      this.#code = code;
      this.#options = { filename: nameOf(options) };
    }

    runInThisContext(options?: object): unknown {
      return runInThisContext(this.#code, { ...this.#options, ...options });
    }

    runInContext(context: object, options?: object): unknown {
      return runInContext(this.#code, context, { ...this.#options, ...options });
    }

    runInNewContext(sandbox?: object, options?: object): unknown {
      return this.runInContext(createContext(sandbox), options);
    }
  }

  return {
    ...lacking('vm', 'measureMemory'),
    ...{ ...named({ Script }), createContext, runInContext, runInNewContext, runInThisContext },
    constants: {},
    createScript: (code: string, options?: Options) => new Script(code, options),
    isContext: (value: object) => contexts.has(value),
    compileFunction: (code: string, parameters: string[] = [], options?: Options) =>
      runInThisContext(`(function(${parameters}){${code}\n})`, options),
  };
}
