import { codedError, invalidType, named } from '../../errors.ts';
import type { Program } from '../../program.ts';
import { ERRNO, Memory, type Call } from './abi.ts';
import { fileCalls } from './files.ts';
import { systemCalls } from './system.ts';

interface Options {
  version?: string;
  args?: unknown[];
  env?: Record<string, unknown>;
  preopens?: Record<string, string>;
  returnOnExit?: boolean;
  stdin?: number;
  stdout?: number;
  stderr?: number;
}

/** Node's own names. emnapi looks for them, to bind a thread's instance without starting it. */
const INSTANCE = Symbol('kInstance');
const SET_MEMORY = Symbol('kSetMemory');
const STARTED = Symbol('kStarted');

const MODULE_NAMES: Record<string, string | undefined> = {
  preview1: 'wasi_snapshot_preview1',
  unstable: 'wasi_unstable',
};

/** Thrown through the program's own frames. */
class Exited {
  readonly code: number;

  constructor(code: number) {
    this.code = code;
  }
}

export function create(program: Program): object {
  class WASI {
    readonly wasiImport: WebAssembly.ModuleImports;
    [INSTANCE]?: WebAssembly.Instance = undefined;
    [STARTED] = false;
    readonly [SET_MEMORY]: (memory: WebAssembly.Memory) => void;
    readonly #moduleName: string;

    constructor(options: Options = {}) {
      const { version = '', args = [], env = {}, preopens = {}, returnOnExit = true } = options;
      const { stdin = 0, stdout = 1, stderr = 2 } = options;
      const moduleName = MODULE_NAMES[version];
      if (!moduleName) throw invalidType('options.version', "'preview1' or 'unstable'", options.version);
      const memory = new Memory();
      const variables = Object.entries(env).flatMap(([name, value]) =>
        value === undefined ? [] : `${name}=${value}`,
      );
      const calls = {
        ...systemCalls(memory, args.map(String), variables),
        ...fileCalls(program, memory, [stdin, stdout, stderr], preopens),
      };
      this.#moduleName = moduleName;
      this[SET_MEMORY] = (source) => void (memory.source = source);
      this.wasiImport = {
        ...Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, givingErrno(call)])),
        proc_exit(code: number) {
          if (returnOnExit) throw new Exited(code);
          program.exit(code);
        },
      };
    }

    getImportObject(): WebAssembly.Imports {
      return { [this.#moduleName]: this.wasiImport };
    }

    finalizeBindings(instance: WebAssembly.Instance, { memory = instance.exports.memory } = {}): void {
      if (this[STARTED])
        throw codedError(Error, 'ERR_WASI_ALREADY_STARTED', 'WASI instance has already started');
      if (!(memory instanceof WebAssembly.Memory))
        throw invalidType('instance.exports.memory', 'a WebAssembly.Memory', memory);
      this[SET_MEMORY](memory);
      this[INSTANCE] = instance;
      this[STARTED] = true;
    }

    start(instance: WebAssembly.Instance): number {
      this.finalizeBindings(instance);
      const { _start: start } = instance.exports;
      if (typeof start !== 'function')
        throw invalidType('instance.exports._start', 'of type function', start);
      try {
        start();
        return 0;
      } catch (thrown) {
        if (thrown instanceof Exited) return thrown.code;
        throw thrown;
      }
    }

    initialize(instance: WebAssembly.Instance): void {
      this.finalizeBindings(instance);
      (instance.exports._initialize as (() => void) | undefined)?.();
    }
  }
  return named({ WASI });
}

function givingErrno(call: Call): (...args: never[]) => number {
  return (...args) => {
    try {
      const failure = call(...args);
      return typeof failure === 'string' ? (ERRNO[failure] as number) : 0;
    } catch (error) {
      const errno = ERRNO[(error as { code?: string } | undefined)?.code ?? ''];
      if (errno === undefined) throw error;
      return errno;
    }
  };
}
