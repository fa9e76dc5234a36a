import { parse as lexExports } from 'cjs-module-lexer';
import { withoutBom } from '../../../../common/encodings.ts';
import type { Instance } from '../../../kernel/worker/chunks.ts';
import { IMPORT, parseModule, parseScript, redirectImports, type ParsedModule } from './esm.ts';

/** Past this much source, all that was kept for later processes is dropped. */
const KEPT_CHARACTERS = 32 * 2 ** 20;

export const TYPESCRIPT = /\.([cm]?ts|[jt]sx)$/;

const evaluate = eval;

/** Where a syntax error lies, as the lines that Node prints above it. */
export const POINTER = Symbol.for('tabwright.pointer');

export type ScriptFunction = (this: unknown, ...args: unknown[]) => unknown;

export interface Target {
  /** The path or URL that stack traces show. */
  name: string;
  /** Whether async functions must be turned into generators: see blocking/world.ts. */
  blocking?: boolean;
}

export type ModuleFunction = (
  live: object,
  importer: unknown,
  connect: (getters: Record<string, () => unknown>) => Record<string, unknown>,
) => () => Generator<undefined, void> | Promise<void>;

/**
 * Turns source into functions. They hold no state, so they are kept from one process to the next, and with them
 * all that the JavaScript engine has learned about running them fast.
 */
export class Compiler {
  /** How far our wrapper pushes the first line of each file to the right. */
  readonly firstLineShifts = new Map<string, number>();
  readonly #tools: Instance;
  readonly #kept = new Map<string, { source: string; result: unknown }>();
  #keptCharacters = 0;

  constructor(tools: Instance) {
    this.#tools = tools;
  }

  /** A file's text as JavaScript. */
  javascript(text: string, path: string): string {
    const source = withoutBom(text).replace(/^#!/, '//');
    if (!TYPESCRIPT.test(path)) return source;
    return this.#keep(`types ${path}`, source, () => {
      const { stripTypes } = this.#tools.require<typeof import('./typescript.ts')>('typescript');
      return locating(source, path, () => stripTypes(source, path));
    });
  }

  /** A function of `parameters`, then of the function that stands for `import`. */
  script(source: string, parameters: string[], target: Target): ScriptFunction {
    return this.#keep(`script ${target.blocking} ${parameters} ${target.name}`, source, () => {
      try {
        return this.#wrap(`(function(${[...parameters, IMPORT]}){`, redirectImports(source), '})', target);
      } catch (error) {
        throw explained(error, source, target.name);
      }
    });
  }

  /** Runs source in the global scope, and returns the value of its last statement. */
  global(source: string, target: Target): unknown {
    try {
      parseScript(source);
    } catch (error) {
      throw explained(error, source, target.name);
    }
    return this.#wrap('', redirectImports(source), '', target);
  }

  parseModule(source: string, name: string): ParsedModule {
    return this.#keep(`parse ${name}`, source, () => locating(source, name, () => parseModule(source)));
  }

  /** Whether a file that no package.json classifies can only be an ES module. */
  isModule(source: string, name: string): boolean {
    if (!/\b(import|export|await)\b/.test(source)) return false;
    return this.#keep(`detect ${name}`, source, () => {
      try {
        new Function(source);
        return false;
      } catch (error) {
        const telling = /import statement|'export'|import\.meta|await is only valid/.test(
          (error as Error).message,
        );
        return telling || succeeds(() => this.parseModule(source, name));
      }
    });
  }

  /**
   * Imports become constants, which cost nothing to read. Those named in `live` may yet change, or not exist yet,
   * so they are read from the getters of a `with` object. Either way the module's own text stays as written.
   * Unless it awaits, the function is a generator that pauses once its exports exist, as import cycles need.
   */
  module(parsed: ParsedModule, live: string[], target: Target): ModuleFunction {
    return this.#keep(`module ${target.blocking} ${live} ${target.name}`, parsed.body, () => {
      const constants = [...parsed.imports.keys()].filter((name) => !live.includes(name));
      const getters = [...new Set(parsed.locals.values())].map((local) => `["${local}"]:()=>${local}`);
      const connect = `_$connect_({${getters}})`;
      const head =
        `(function(_$live_,${IMPORT},_$connect_){${live.length > 0 ? 'with(_$live_)' : ''}return ` +
        (parsed.topLevelAwait
          ? `async function(){"use strict";const{${constants}}=${connect};`
          : `function*(){"use strict";const _$values_=${connect};yield;const{${constants}}=_$values_;`);
      return this.#wrap(head, parsed.body, '}})', target);
    });
  }

  /** The names that an ES module may import from this CommonJS source. */
  commonJsExports(source: string, name: string): { exports: string[]; reexports: string[] } {
    return this.#keep(`exports ${name}`, source, () => {
      try {
        return lexExports(source);
      } catch {
        return { exports: [], reexports: [] };
      }
    });
  }

  #wrap<Result>(head: string, body: string, tail: string, { name, blocking }: Target): Result {
    let code = `${head}${body}\n${tail}`;
    if (blocking && /\basync\b/.test(code)) {
      code = this.#tools.require<typeof import('./lower-async.ts')>('lower-async').lowerAsync(code);
    }
    this.firstLineShifts.set(name, head.length);
    return evaluate(`${code}\n//# sourceURL=${sourceUrl(name)}`) as Result;
  }

  #keep<Result>(key: string, source: string, make: () => Result): Result {
    const kept = this.#kept.get(key);
    if (kept?.source === source) return kept.result as Result;
    const result = make();
    this.#keptCharacters += source.length;
    if (this.#keptCharacters > KEPT_CHARACTERS) {
      this.#kept.clear();
      this.#keptCharacters = source.length;
    }
    this.#kept.set(key, { source, result });
    return result;
  }
}

/** A sourceURL may hold no space or quote. `sourceName` undoes this. */
const sourceUrl = (name: string): string => name.replace(/[\s"'§]/g, (char) => `§${char.charCodeAt(0)};`);

export const sourceName = (url: string): string =>
  url.replace(/§(\d+);/g, (_, code) => String.fromCharCode(code));

/** The place in a file, shown as Node shows it above an uncaught error. Lines and columns count from 1. */
export function pointer(source: string, name: string, line: number, column: number): string {
  const text = source.split(/\r?\n/)[line - 1] ?? '';
  if (text.length > 400) return `${name}:${line}\n`;
  return `${name}:${line}\n${text}\n${text.slice(0, column - 1).replace(/[^\t]/g, ' ')}^\n`;
}

export function syntaxError(message: string, source: string, name: string, offset: number): SyntaxError {
  const before = source.slice(0, offset).split('\n');
  const value = pointer(source, name, before.length, (before.at(-1)?.length ?? 0) + 1);
  const error = Object.defineProperty(new SyntaxError(message), POINTER, { value });
  error.stack = `${value}\n${error.stack}`;
  return error;
}

function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}

/** Gives a parser's error the file and line, and V8's wording where the parser's says little. */
function locating<Result>(source: string, name: string, parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    const { pos, message } = error as Error & { pos?: number };
    if (pos === undefined) throw error;
    const token = /^([\w$]+|\S)/.exec(source.slice(pos))?.[0];
    const unexpected = token ? `Unexpected token '${token}'` : 'Unexpected end of input';
    const plain = message.replace(/ \(\d+:\d+\)$/, '').replace(/^Unexpected token$/, unexpected);
    throw syntaxError(plain, source, name, pos);
  }
}

/** `eval` does not say where a syntax error lies, so the parser is asked. */
function explained(error: unknown, source: string, name: string): unknown {
  if (!(error instanceof SyntaxError)) return error;
  try {
    locating(source, name, () => parseScript(source));
    return error;
  } catch (located) {
    return located;
  }
}
