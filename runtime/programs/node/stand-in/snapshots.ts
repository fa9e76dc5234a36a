import { changesBetween } from '../../coreutils/diff/changes.ts';
import { path } from '../builtins/path.ts';
import type { AnyFunction, Context, Exports } from './context.ts';

export interface PrettyFormat {
  format(value: unknown, options?: object): string;
  plugins: Exports;
}

interface MatcherContext {
  isNot: boolean;
  promise: string;
  equals(a: unknown, b: unknown): boolean;
}

const HEADER = '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html';

export function showDifference(expected: string, received: string): string {
  const [before, after] = [expected.split('\n'), received.split('\n')];
  const lines = before.map((line) => `  ${line}`);
  for (const { from, to, newFrom, newTo } of changesBetween(before, after).reverse()) {
    lines.splice(
      from,
      to - from,
      ...before.slice(from, to).map((line) => `- ${line}`),
      ...after.slice(newFrom, newTo).map((line) => `+ ${line}`),
    );
  }
  return `- Expected\n+ Received\n\n${lines.join('\n')}`;
}

function unindented(snapshot: string): string {
  const indent = /^[^\S\n]*(?=\S)/m.exec(snapshot)?.[0] ?? '';
  return snapshot.replace(new RegExp(`^${indent}`, 'gm'), '').trim();
}

/** `value`, with the asymmetric matchers of `pattern` in the places that they stand for. */
function overlaid(value: unknown, pattern: unknown): unknown {
  if (
    typeof pattern !== 'object' ||
    !pattern ||
    'asymmetricMatch' in pattern ||
    typeof value !== 'object' ||
    !value
  )
    return pattern;
  const changes = Object.entries(pattern).map(([key, inner]) => [
    key,
    overlaid((value as Exports)[key], inner),
  ]);
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, Object.fromEntries(changes));
}

/** The snapshots of one test file, in the real runner's own format. */
export class Snapshots {
  written = 0;
  readonly serializers: unknown[] = [];
  readonly #context: Context;
  readonly #pretty: PrettyFormat;
  readonly #file: string;
  readonly #writes: 'none' | 'new' | 'all';
  readonly #stored: Record<string, string> = {};
  readonly #counts = new Map<string, number>();

  constructor(context: Context, pretty: PrettyFormat, testFile: string, writes: 'none' | 'new' | 'all') {
    this.#context = context;
    this.#pretty = pretty;
    this.#writes = writes;
    this.#file = path.join(path.dirname(testFile), '__snapshots__', `${path.basename(testFile)}.snap`);
    if (context.fs.existsSync(this.#file))
      context.loader.compiler.script(context.fs.readFileSync(this.#file, 'utf8'), ['exports'], {
        name: this.#file,
      })(this.#stored);
  }

  save(): void {
    const { fs } = this.#context;
    if (this.written === 0) return;
    const quoted = (text = ''): string => `\`${text.replace(/`|\\|\$\{/g, '\\$&')}\``;
    // Vitest's order: punctuation, then numbers by value, then letters.
    const natural = (key: string): string =>
      key.replace(/\d+|[a-z-]/gi, (run) => `\x7f${/\d/.test(run) ? run.padStart(9, '0') : run}`);
    const keys = Object.keys(this.#stored).sort((a, b) => (natural(a) < natural(b) ? -1 : 1));
    fs.mkdirSync(path.dirname(this.#file), { recursive: true });
    fs.writeFileSync(
      this.#file,
      `${[HEADER, ...keys.map((key) => `exports[${quoted(key)}] = ${quoted(this.#stored[key])};`)].join('\n\n')}\n`,
    );
  }

  serialize(value: unknown): string {
    const { Error: _notForSnapshots, ...builtIn } = this.#pretty.plugins;
    const plugins = [...this.serializers, ...Object.values(builtIn)];
    const options = {
      escapeRegex: true,
      escapeString: false,
      printBasicPrototype: false,
      printFunctionName: false,
      plugins,
    };
    return this.#pretty.format(value, options).replace(/\r\n?/g, '\n');
  }

  /** The problem, if there is one. */
  #compareToStored(value: string, names: string[], hint: string | undefined): string | undefined {
    const title = [...names, ...(hint ? [hint] : [])].join(' > ');
    const key = `${title} ${this.#counts.set(title, (this.#counts.get(title) ?? 0) + 1).get(title)}`;
    const stored = this.#stored[key]?.replace(/^\n([^]*)\n$/, '$1');
    if (stored === value) return undefined;
    if (stored !== undefined && this.#writes !== 'all')
      return `Snapshot \`${key}\` mismatched. Run with -u to update it.\n\n${showDifference(stored, value)}`;
    if (this.#writes === 'none')
      return `Snapshot \`${key}\` does not exist, and new ones are not written in CI.`;
    this.#stored[key] = value.includes('\n') ? `\n${value}\n` : value;
    this.written++;
    return undefined;
  }

  #compareInline(value: string, given: string | undefined): string | undefined {
    if (given === undefined) this.#context.notes.add('Empty inline snapshots were not filled in.');
    if (given === undefined || unindented(given) === value.trim()) return undefined;
    return `The inline snapshot mismatched. The stand-in cannot update it; edit it by hand.\n\n${showDifference(unindented(given), value)}`;
  }

  matchers(currentNames: () => string[]): Exports {
    const check = (
      state: MatcherContext,
      place: 'file' | 'inline',
      received: unknown,
      args: unknown[],
    ): object => {
      if (state.isNot) throw new Error('Snapshot matchers cannot be used with not.');
      const [pattern, text] = (typeof args[0] === 'object' ? args : [undefined, ...args]) as [
        unknown,
        string | undefined,
      ];
      const shown = pattern ? overlaid(received, pattern) : received;
      if (pattern && !state.equals(received, shown))
        return {
          pass: false,
          message: () => showDifference(this.serialize(shown), this.serialize(received)),
        };
      const problem =
        place === 'file'
          ? this.#compareToStored(this.serialize(shown), currentNames(), text)
          : this.#compareInline(this.serialize(shown), text);
      return { pass: problem === undefined, message: () => problem };
    };
    function thrownBy(state: MatcherContext, received: unknown): unknown {
      let error = received;
      try {
        if (state.promise !== 'rejects') error = void (received as AnyFunction)();
      } catch (thrown) {
        error = thrown;
      }
      if (error === undefined) throw new Error('The function did not throw.');
      return error;
    }
    const matcher = (place: 'file' | 'inline', of: 'value' | 'error'): unknown =>
      function (this: MatcherContext, received: unknown, ...args: unknown[]) {
        return check(this, place, of === 'error' ? thrownBy(this, received) : received, args);
      };
    return {
      toMatchSnapshot: matcher('file', 'value'),
      toMatchInlineSnapshot: matcher('inline', 'value'),
      toThrowErrorMatchingSnapshot: matcher('file', 'error'),
      toThrowErrorMatchingInlineSnapshot: matcher('inline', 'error'),
    };
  }
}
