import { parse as lexExports } from 'cjs-module-lexer';
import { withoutBom } from '../../../../common/encodings.ts';
import type { Instance } from '../../../kernel/worker/chunks.ts';
import { IMPORT, redirectImports } from './dynamic-imports.ts';
import { parseModule, type ParsedModule } from './esm.ts';
import { SourceTexts } from './source-texts.ts';
import { locating, positionAt, syntaxError, type Position } from './syntax-errors.ts';

/** Past this much source, all that was kept for later processes is dropped. */
const MAX_KEPT_CHARACTERS = 48 * 2 ** 20;

export const TYPESCRIPT = /\.([cm]?ts|[jt]sx)$/;
export const COMMONJS_PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];

/** Inside `with`, each use of a global is looked up afresh, which is slow. Nobody replaces these, so once will do. */
const FIXED_GLOBALS = 'undefined NaN Infinity Object Array String Number Boolean Symbol'.split(' ');

const MODULE_SYNTAX = /import statement|'export'|import\.meta/;

const evaluate = eval;
const NativeFunction = Function;

export type ScriptFunction = (this: unknown, ...args: unknown[]) => unknown;

export interface Target {
  /** The path or URL that stack traces show. */
  name: string;
  /** Whether async functions must be turned into generators: see blocking/world.ts. */
  blocking?: boolean;
  /** Holds the global variables, for code in a `vm` context. */
  scope?: object;
  lineOffset?: number;
  columnOffset?: number;
}

export type ModuleFunction = (
  live: object,
  importer: unknown,
  connect: (getters: Record<string, () => unknown>) => Record<string, unknown>,
) => () => Generator<undefined, void> | Promise<void>;

/** A file's text without what only the start of a file may have. */
export const plainSource = (text: string): string =>
  /^\ufeff?#!/.test(text) ? withoutBom(text).replace('#!', '//') : withoutBom(text);

/**
 * Turns source into functions. They hold no state, so they are kept from one process to the next, and with them
 * all that the JavaScript engine has learned about running them fast.
 */
export class Compiler {
  /** What to add to each file's lines, and to the columns of its first line, which our wrapper pushes right. */
  readonly shifts = new Map<string, Position>();
  readonly texts = new SourceTexts();
  readonly #tools: Instance;
  readonly #locate: (error: unknown) => Position;
  readonly #kept = new Map<string, { source: string; results: Map<string, unknown> }>();
  #keptCharacters = 0;

  constructor(tools: Instance, locate: (error: unknown) => Position) {
    this.#tools = tools;
    this.#locate = locate;
  }

  /** TypeScript or JSX as JavaScript. */
  stripTypes(source: string, path: string): string {
    return this.#keep(`types ${path}`, source, '', () => {
      const { stripTypes } = this.#tools.require<typeof import('./typescript.ts')>('typescript');
      return locating(source, path, () => stripTypes(source, path));
    });
  }

  /** A function of `parameters`, then of the function that stands for `import`. */
  script(source: string, parameters: string[], target: Target): ScriptFunction {
    const head = `(function(${[...parameters, IMPORT]}){`;
    return this.#compile(source, { head, body: () => redirectImports(source), tail: '})' }, target);
  }

  /** Runs source in the global scope, and returns the value of its last statement. */
  global(source: string, target: Target): unknown {
    const body = redirectImports(source);
    this.#shift(target, '');
    try {
      return evaluate(this.code(body, target));
    } catch (error) {
      // Compiled by itself, it throws the same error with its place, unless the code ran and threw.
      if (error instanceof SyntaxError) this.script(source, [], target);
      throw error;
    }
  }

  /** Source as `eval` is to get it. */
  code(source: string, { name, blocking }: Target): string {
    const lowered =
      blocking && /\basync\b/.test(source)
        ? this.#tools.require<typeof import('./lower-async.ts')>('lower-async').lowerAsync(source)
        : source;
    return `${lowered}\n//# sourceURL=${sourceUrl(name)}`;
  }

  parseModule(source: string, name: string): ParsedModule {
    return this.#keep(name, source, 'parse', () => locating(source, name, () => parseModule(source)));
  }

  /** Whether a file that no package.json classifies can only be an ES module. */
  isModule(source: string, target: Target): boolean {
    if (!/\b(import|export|await|const (require|module|exports|__(file|dir)name))\b/.test(source))
      return false;
    return this.#keep(target.name, source, 'detect', () => {
      try {
        // If this works, it is what runs next, and so costs nothing.
        this.script(source, COMMONJS_PARAMETERS, target);
        return false;
      } catch (error) {
        if (MODULE_SYNTAX.test((error as Error).message)) return true;
        return compiles(
          () => `return async()=>{"use strict";${this.parseModule(source, target.name).body}\n}`,
        );
      }
    });
  }

  /**
   * Imports become constants, which cost nothing to read. Those named in `live` may yet change, or not exist yet,
   * so they are read from the getters of a `with` object. Either way the module's own text stays as written.
   * Unless it awaits, the function is a generator that pauses once its exports exist, as import cycles need.
   */
  module(source: string, live: string[], target: Target): ModuleFunction {
    const parsed = this.parseModule(source, target.name);
    const constants = [...parsed.imports.keys()].filter((name) => !live.includes(name));
    const getters = [...new Set(parsed.locals.values())].map((local) => `["${local}"]:()=>${local}`);
    const connect = `_$connect_({${getters}})`;
    // In parentheses, a function is compiled at once, where the engine would otherwise read it twice.
    const start = parsed.topLevelAwait
      ? `(async function(){"use strict";const{${constants}}=${connect};`
      : `(function*(){"use strict";const _$values_=${connect};yield;const{${constants}}=_$values_;`;
    const [before, after] = live.length > 0 ? within('_$live_', live) : ['return', ''];
    const head = `(function(_$live_,${IMPORT},_$connect_){${before}${start}`;
    return this.#compile(source, { head, body: () => parsed.body, tail: `})${after}})` }, target);
  }

  /** The names that an ES module may import from this CommonJS source. */
  commonJsExports(source: string, name: string): { exports: string[]; reexports: string[] } {
    return this.#keep(name, source, 'exports', () => {
      try {
        return lexExports(source);
      } catch {
        return { exports: [], reexports: [] };
      }
    });
  }

  #compile<Result>(
    source: string,
    wrapped: { head: string; body(): string; tail: string },
    target: Target,
  ): Result {
    const { scope, blocking, name } = target;
    const [before, after] = within('this');
    const head = scope ? `(function(){${before}${wrapped.head}` : wrapped.head;
    const tail = scope ? `${wrapped.tail}${after}})` : wrapped.tail;
    this.#shift(target, head);
    const compiled = this.#keep(scope ? `scoped ${name}` : name, source, `${!!blocking}${head}`, () => {
      const code = `${head}${wrapped.body()}\n${tail}`;
      let result: unknown;
      try {
        result = evaluate(this.code(code, { name }));
      } catch (error) {
        throw error instanceof SyntaxError ? this.#located(error, source, name, head) : error;
      }
      return blocking ? evaluate(this.code(code, target)) : result;
    });
    return (scope ? (compiled as ScriptFunction).call(scope) : compiled) as Result;
  }

  #shift({ name, lineOffset = 0, columnOffset = 0 }: Target, head: string): void {
    this.shifts.set(name, { line: lineOffset, column: columnOffset - head.length });
  }

  #located(error: SyntaxError, source: string, name: string, head: string): SyntaxError {
    const { line, column } = this.#locate(error);
    const end = positionAt(source, source.length);
    // Past the source's end, the engine has stumbled over our wrapper.
    if (line > end.line) return syntaxError('Unexpected end of input', source, name, end);
    return syntaxError(error.message, source, name, {
      line,
      column: column - (line === 1 ? head.length : 0),
    });
  }

  #keep<Result>(key: string, source: string, kind: string, make: () => Result): Result {
    let kept = this.#kept.get(key);
    if (kept?.source !== source) {
      this.#keptCharacters += source.length - (kept?.source.length ?? 0);
      if (this.#keptCharacters > MAX_KEPT_CHARACTERS) {
        this.#kept.clear();
        this.#keptCharacters = source.length;
      }
      this.#kept.set(key, (kept = { source, results: new Map() }));
    }
    if (!kept.results.has(kind)) kept.results.set(kind, make());
    return kept.results.get(kind) as Result;
  }
}

/** What goes before and after an expression, to return it with an object's properties as its variables. */
function within(object: string, changing: string[] = []): [string, string] {
  const fixed = FIXED_GLOBALS.filter((name) => !changing.includes(name));
  return [`with(${object})return((${fixed})=>`, `)(${fixed})`];
}

function compiles(body: () => string): boolean {
  try {
    new NativeFunction(body());
    return true;
  } catch {
    return false;
  }
}

/** A sourceURL may hold no space or quote. `sourceName` undoes this. */
const sourceUrl = (name: string): string => name.replace(/[\s"'§]/g, (char) => `§${char.charCodeAt(0)};`);

export const sourceName = (url: string): string =>
  url.includes('§') ? url.replace(/§(\d+);/g, (_, code) => String.fromCharCode(code)) : url;
