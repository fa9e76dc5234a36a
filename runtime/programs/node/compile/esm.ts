import { callEdits, isMethod, redirect } from './dynamic-imports.ts';
import { applyEdits, insert, overwrite, type Edit } from './edits.ts';
import { Scanner, stopsAt } from './scanner.ts';
import { Reader } from './statements.ts';

/** Holds `export default`'s value. */
export const DEFAULT = '_$def_';

export type Attributes = Record<string, string | undefined>;

/** An export of another module, or with no name, its whole namespace. */
export interface Reference {
  from: string;
  name?: string;
}

/** An ES module taken apart: a plain function body, and what it imports and exports. */
export interface ParsedModule {
  body: string;
  /** Specifiers in order. */
  requests: Map<string, Attributes>;
  /** By local name. `at` is where the source names it. */
  imports: Map<string, Reference & { at: number }>;
  /** The local name behind each export. */
  locals: Map<string, string>;
  reexports: Map<string, Reference & { at: number }>;
  stars: string[];
  /** Exported locals that a function may assign to, and whose value may so change after the module has run. */
  reassigned: Set<string>;
  topLevelAwait: boolean;
}

const STOPS = stopsAt('import|export|eval|await|const', ';|=>|=(?<![=!]=)(?!=)|\\+\\+|--');
const LOOP_TARGET = /\bfor\s*(?:await\s*)?\((?!\s*(?:const|let|var)\b)([^;()]*?)\b(?:in|of)\b/g;
const DECLARES = /^(const|let|var)$/;

const NativeFunction = Function;
const wordsIn = (text = ''): string[] => text.match(/[\p{ID_Continue}$]+/gu) ?? [];

export const parseModule = (source: string): ParsedModule => new ModuleParser(source).parse();

class ModuleParser {
  readonly #source: string;
  readonly #scanner: Scanner;
  readonly #edits: Edit[] = [];
  readonly #assigned = new Set<string>();
  readonly #constants = new Set<string>();
  /** The end of each `await` outside a function's braces. */
  readonly #awaits: number[] = [];
  readonly #parsed: ParsedModule = {
    body: '',
    requests: new Map(),
    imports: new Map(),
    locals: new Map(),
    reexports: new Map(),
    stars: [],
    reassigned: new Set(),
    topLevelAwait: false,
  };

  constructor(source: string) {
    this.#source = source;
    this.#scanner = new Scanner(source, STOPS);
  }

  parse(): ParsedModule {
    const parsed = this.#parsed;
    this.#scan();
    for (const [, target] of this.#source.matchAll(LOOP_TARGET))
      for (const name of wordsIn(target)) this.#assigned.add(name);
    for (const [exported, local] of parsed.locals) {
      if (this.#assigned.has(local) && !this.#constants.has(local)) parsed.reassigned.add(local);
      const imported = parsed.imports.get(local);
      if (!imported) continue;
      parsed.locals.delete(exported);
      parsed.reexports.set(exported, imported);
    }
    parsed.body = applyEdits(this.#source, this.#edits);
    parsed.topLevelAwait = this.#awaitsAtTop();
    return parsed;
  }

  #scan(): void {
    const [source, scanner] = [this.#source, this.#scanner];
    /** Whether the present top-level statement has an arrow function so far. */
    let afterArrow = false;
    for (let found; (found = scanner.next());) {
      const atTop = scanner.open.length === 0;
      if (found === '>') afterArrow = true;
      else if (found === '=' || found === '+' || found === '-') {
        if (afterArrow || scanner.open.some((at) => source[at] === '{')) this.#noteAssignment(found);
      } else if (atTop && (found === ';' || found === 'const')) {
        afterArrow = false;
        if (found === 'const') this.#constants.add(this.#reader().take());
      } else if (atTop && found === 'export') this.#export(this.#reader());
      else if (found === 'await') this.#noteAwait(this.#reader());
      else if (found === 'import' && this.#reader().eat('.'))
        this.#edits.push(redirect(scanner.at - found.length));
      else if (found === 'import' && atTop && !this.#reader().eat('(')) this.#import(this.#reader());
      else if (found.length > 1) this.#edits.push(...callEdits(source, found, scanner.at));
    }
  }

  #reader(): Reader {
    return new Reader(this.#source, this.#scanner.at);
  }

  /** Replaces from the keyword just found up to `end`, where the scan goes on. */
  #replace(end: number, text = ';'): void {
    this.#edits.push(overwrite(this.#source, this.#scanner.at - 'export'.length, end, text));
    this.#scanner.at = end;
  }

  #import(reader: Reader): void {
    const clauses: { local: string; name?: string; at: number }[] = [];
    const at = reader.peek()[1];
    if (reader.atName()) clauses.push({ local: reader.take(), name: 'default', at });
    reader.eat(',');
    if (reader.eat('*')) clauses.push({ local: (reader.expect('as'), reader.name()), at });
    else if (reader.eat('{'))
      clauses.push(...renamings(reader).map(({ name, as, at }) => ({ local: as, name, at })));
    if (reader.peek()[1] > at) reader.expect('from');
    const from = this.#request(reader);
    for (const { local, name, at } of clauses) {
      if (this.#parsed.imports.has(local)) fail(`Identifier '${local}' has already been declared`, at);
      this.#parsed.imports.set(local, { from, name, at });
    }
    this.#replace(reader.at);
  }

  #export(reader: Reader): void {
    const { reexports, stars } = this.#parsed;
    const at = reader.peek()[1];
    if (reader.eat('default')) return this.#exportDefault(reader);
    if (reader.eat('*')) {
      const name = reader.eat('as') ? reader.name() : undefined;
      reader.expect('from');
      if (name === undefined) stars.push(this.#request(reader));
      else reexports.set(name, { from: this.#request(reader), at });
      return this.#replace(reader.at);
    }
    if (reader.eat('{')) {
      const names = renamings(reader);
      const from = reader.eat('from') ? this.#request(reader) : undefined;
      for (const { name, as, at } of names) {
        if (from === undefined) this.#exportLocal(as, name, at);
        else reexports.set(as, { from, name, at });
      }
      return this.#replace(reader.at);
    }
    reader.eat('async');
    if (!/^(const|let|var|function|class)$/.test(reader.peek()[0])) reader.fail();
    const names = DECLARES.test(reader.take()) ? reader.declaredNames() : [(reader.eat('*'), reader.name())];
    for (const name of names) this.#exportLocal(name, name, at);
    this.#replace(this.#scanner.at);
  }

  #exportDefault(reader: Reader): void {
    const start = reader.at;
    const isAsync = reader.eat('async');
    const keyword = reader.take();
    const declares = keyword === 'function' || keyword === 'class';
    const star = reader.eat('*') ? '*' : ' ';
    const isNamed = declares && reader.atName() && reader.peek()[0] !== 'extends';
    this.#exportLocal('default', isNamed ? reader.take() : DEFAULT, start - 'default'.length);
    if (isNamed) this.#replace(start);
    else if (declares) this.#replace(reader.at, `;${isAsync ? 'async ' : ''}${keyword}${star}${DEFAULT}`);
    else this.#replace(start, `;let ${DEFAULT}=`);
  }

  #exportLocal(name: string, local: string, at: number): void {
    if (this.#parsed.locals.has(name)) fail(`Duplicate export of '${name}'`, at);
    this.#parsed.locals.set(name, local);
  }

  #request(reader: Reader): string {
    const specifier = reader.string();
    const attribute = (): string[] => [reader.name(), (reader.expect(':'), reader.string())];
    const attributes = reader.eat('with') ? (reader.expect('{'), reader.list('}', attribute)) : [];
    this.#parsed.requests.set(specifier, Object.fromEntries(attributes));
    return specifier;
  }

  /** A name too many costs only speed, so scopes are not told apart. */
  #noteAssignment(operator: string): void {
    const [source, scanner] = [this.#source, this.#scanner];
    let start = scanner.at - 1;
    while ('+-*/%&|^?<>'.includes(source[start - 1] as string)) start--;
    if (/^[<>]=$/.test(source.slice(start, scanner.at))) return;
    if (operator !== '=') this.#assigned.add(this.#reader().take());
    const end = scanner.endBefore(start);
    const name = scanner.wordBefore(end);
    const isPattern = !name && operator === '=' && (source[end - 1] === ']' || source[end - 1] === '}');
    if (!name && !isPattern) return;
    const before = scanner.endBefore(name ? end - name.length : scanner.opener);
    if (DECLARES.test(scanner.wordBefore(before))) return;
    if (name) return void this.#assigned.add(name);
    const isIndex = before === scanner.opener && /[\w$\].]/.test(source[before - 1] as string);
    if (!isIndex || !scanner.endsExpression(before))
      for (const word of wordsIn(source.slice(scanner.opener, end))) this.#assigned.add(word);
  }

  #noteAwait(reader: Reader): void {
    if (this.#scanner.inFunctionBody()) return;
    const next = reader.take();
    const inLoop =
      this.#scanner.wordBefore(this.#scanner.endBefore(this.#scanner.at - 'await'.length)) === 'for';
    const isKey = /^[:=;}]$/.test(next) || (next === '(' && !inLoop && isMethod(reader));
    if (!isKey) this.#awaits.push(this.#scanner.at);
  }

  /** Such an `await` may yet belong to an arrow function. If it does not, the engine refuses it in a plain function. */
  #awaitsAtTop(): boolean {
    const [first] = this.#awaits;
    if (first === undefined) return false;
    if (this.#source.lastIndexOf('async', first) < 0) return true;
    // Otherwise `await (x)` would pass for a call.
    const marks = this.#awaits.map((at) => insert(at, ' void '));
    try {
      new NativeFunction(applyEdits(this.#source, [...this.#edits, ...marks]));
      return false;
    } catch {
      return true;
    }
  }
}

/** The rest of `{ a, b as c }`. */
function renamings(reader: Reader): { name: string; as: string; at: number }[] {
  return reader.list('}', () => {
    const at = reader.peek()[1];
    const name = reader.name();
    return { name, as: reader.eat('as') ? reader.name() : name, at };
  });
}

function fail(message: string, pos: number): never {
  throw Object.assign(new SyntaxError(message), { pos });
}
