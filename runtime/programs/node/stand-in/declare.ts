import { type AnyFunction, type Context, type Exports, NEEDS_THREADS } from './context.ts';

export interface Marks {
  skip?: boolean;
  only?: boolean;
  todo?: boolean;
  /** The test passes if it throws. */
  fails?: boolean;
  timeout?: number;
  retry?: number;
}

export interface Test extends Marks {
  name: string;
  body?: AnyFunction;
}

const HOOKS = ['beforeAll', 'afterAll', 'beforeEach', 'afterEach'] as const;

export interface Suite extends Marks {
  name: string;
  children: (Test | Suite)[];
  hooks: Record<(typeof HOOKS)[number], { body: AnyFunction; timeout?: number }[]>;
  /** Vitest runs the bodies of suites after the file, and awaits them. */
  pending?: AnyFunction;
}

function createSuite(name: string, marks: Marks = {}): Suite {
  return {
    ...marks,
    name,
    children: [],
    hooks: { beforeAll: [], afterAll: [], beforeEach: [], afterEach: [] },
  };
}

const MODIFIERS: Record<string, Marks> = {
  skip: { skip: true },
  only: { only: true },
  todo: { todo: true },
  fails: { fails: true },
  concurrent: {},
  sequential: {},
};

/** The rows of `each`, also from a table written as a template. */
function rowsOf([table, ...cells]: unknown[]): unknown[] {
  if (!Array.isArray(table)) throw new Error('`each` needs an array of cases.');
  if (!('raw' in table)) return table;
  const headings = String(table[0])
    .split('|')
    .map((heading) => heading.trim());
  return Array.from({ length: cells.length / headings.length }, (_, row) =>
    Object.fromEntries(headings.map((heading, column) => [heading, cells[row * headings.length + column]])),
  );
}

/** Gathers what a file declares with describe, test and the hooks. */
export class Declarations {
  readonly root = createSuite('');
  readonly api: Exports;
  readonly #context: Context;
  #current: Suite | undefined = this.root;

  constructor(context: Context) {
    this.#context = context;
    const [test, describe] = [this.#chain('test', {}), this.#chain('suite', {})];
    const hook =
      (kind: (typeof HOOKS)[number]): unknown =>
      (body: AnyFunction, timeout?: number) =>
        void this.#open().hooks[kind].push({ body, timeout });
    this.api = {
      test,
      it: test,
      describe,
      suite: describe,
      ...Object.fromEntries(HOOKS.map((kind) => [kind, hook(kind)])),
    };
  }

  /** Runs what is left of the declaring. Nothing can be declared afterwards. */
  async finish(suite = this.root): Promise<void> {
    this.#current = suite;
    await suite.pending?.();
    for (const child of suite.children) if ('children' in child) await this.finish(child);
    this.#current = undefined;
  }

  #open(): Suite {
    if (!this.#current) throw new Error('Tests and hooks cannot be declared inside a test.');
    return this.#current;
  }

  #add(
    kind: 'test' | 'suite',
    marks: Marks,
    [title, ...rest]: unknown[],
    wrap = (body: AnyFunction): AnyFunction => body,
  ): void {
    const parent = this.#open();
    const given = rest.find((one): one is AnyFunction => typeof one === 'function');
    const options = rest.find((one) => typeof one === 'number' || typeof one === 'object');
    const all: Marks = { ...marks, ...(typeof options === 'number' ? { timeout: options } : options) };
    const [name, body] = [typeof title === 'function' ? title.name : String(title), given && wrap(given)];
    if (kind === 'test') return void parent.children.push({ ...all, name, body, todo: all.todo || !body });
    parent.children.push({ ...createSuite(name, all), pending: body });
  }

  #titleFor(template: string, args: unknown[], index: number): string {
    const { util } = this.#context;
    const show = (value: unknown): string => util.inspect(value, { breakLength: Infinity });
    const rest = [...args];
    const [first] = args;
    return template.replace(/%[sdifjoOp#$%]|\$#|\$\w+(\.\w+)*/g, (token) => {
      if (token === '%%') return '%';
      if (/^.[#$]$/.test(token)) return String(token.endsWith('#') ? index : index + 1);
      if (token.startsWith('%'))
        return rest.length === 0
          ? token
          : token === '%p'
            ? show(rest.shift())
            : util.format(token, rest.shift());
      if (typeof first !== 'object' || !first) return token;
      const value = token
        .slice(1)
        .split('.')
        .reduce<unknown>((object, key) => (object as Exports | undefined)?.[key], first);
      return show(value);
    });
  }

  #chain(kind: 'test' | 'suite', marks: Marks): Exports {
    const forRows =
      (spreads: boolean) =>
      (...table: unknown[]) =>
      (title: unknown, ...rest: unknown[]): void => {
        const rows = rowsOf(table);
        for (const [index, row] of rows.entries()) {
          const args = rows.every(Array.isArray) ? (row as unknown[]) : [row];
          const given = spreads ? args : [row];
          // A parameter beyond the row's is the test's context, which `for` passes.
          const wrap = (body: AnyFunction): AnyFunction =>
            body.length > given.length && !spreads ? (extra) => body(...given, extra) : () => body(...given);
          this.#add(kind, marks, [this.#titleFor(String(title), args, index), ...rest], wrap);
        }
      };
    const declare = Object.assign((...args: unknown[]) => this.#add(kind, marks, args), {
      each: forRows(true),
      for: forRows(false),
      skipIf: (condition: unknown) => this.#chain(kind, condition ? { ...marks, skip: true } : marks),
      runIf: (condition: unknown) => this.#chain(kind, condition ? marks : { ...marks, skip: true }),
      extend() {
        throw new Error(`test.extend ${NEEDS_THREADS}`);
      },
    });
    for (const [name, more] of Object.entries(MODIFIERS))
      Object.defineProperty(declare, name, { get: () => this.#chain(kind, { ...marks, ...more }) });
    return declare as unknown as Exports;
  }
}
