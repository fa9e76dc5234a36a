import { encode, NO_BYTES } from '../../../kernel/bytes.ts';
import type { Files } from '../../../files/files.ts';
import type { NodeOptions } from '../arguments.ts';
import { CANCELLED, type TestEvent } from './events.ts';
import { REPORTERS, type Reporter } from './reporters.ts';

export interface ReportSettings {
  flags: NodeOptions['flags'];
  cwd: string;
  env: Record<string, string>;
  terminal: boolean;
  files: Files;
  print(stream: 'stdout' | 'stderr', text: string): void;
}

/** Numbers and counts the results of a run, and sends them through its reporters. */
export class Report {
  readonly #outlets: { reporter: Reporter; write(text: string): void }[];
  readonly #counts = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
  readonly #started = performance.now();
  #topLevel = 0;
  #failed = false;

  /** Throws if the flags name no reporter that there is. */
  constructor({ flags, cwd, env, terminal, files, print }: ReportSettings) {
    const names = flags['test-reporter'] ?? [terminal ? 'spec' : 'tap'];
    const destinations = flags['test-reporter-destination'] ?? ['stdout'];
    if (names.length !== destinations.length) {
      throw new Error(
        "The argument '--test-reporter' must match the number of specified '--test-reporter-destination'.",
      );
    }
    this.#outlets = names.map((name, index) => {
      const create = Object.hasOwn(REPORTERS, name) ? REPORTERS[name] : undefined;
      if (!create) {
        const known = Object.keys(REPORTERS).join(', ');
        throw new Error(
          `The reporter "${name}" is not available in the embedded runtime. Use one of ${known}.`,
        );
      }
      const to = destinations[index] as string;
      if (to === 'stdout' || to === 'stderr') {
        return {
          reporter: create({ cwd, colors: terminal && !env.NO_COLOR }),
          write: (text) => print(to, text),
        };
      }
      const path = to.startsWith('/') ? to : `${cwd}/${to}`;
      files.write(path, NO_BYTES);
      return { reporter: create({ cwd, colors: false }), write: (text) => files.append(path, encode(text)) };
    });
  }

  add(event: TestEvent): void {
    if (event.type !== 'test:pass' && event.type !== 'test:fail') return this.#send(event);
    const { suite, skip, todo, failure, nesting } = event;
    const failing = failure && (CANCELLED.has(failure.type) ? 'cancelled' : 'fail');
    this.#counts[suite ? 'suites' : skip ? 'skipped' : todo ? 'todo' : (failing ?? 'pass')]++;
    if (!suite) this.#counts.tests++;
    if (failure && !todo) this.#failed = true;
    this.#send(nesting === 0 ? { ...event, testNumber: ++this.#topLevel } : event);
  }

  /** Prints the summary, and returns whether all went well. */
  finish(): boolean {
    this.#send({ type: 'test:plan', nesting: 0, count: this.#topLevel });
    for (const [name, count] of Object.entries({
      ...this.#counts,
      duration_ms: elapsedSince(this.#started),
    })) {
      this.#send({ type: 'test:diagnostic', nesting: 0, message: `${name} ${count}` });
    }
    this.#send();
    return !this.#failed;
  }

  #send(event?: TestEvent): void {
    for (const { reporter, write } of this.#outlets) {
      const text = reporter(event);
      if (text) write(text);
    }
  }
}

/** Never 0, which a reporter takes for a test that did not run. Browsers round their clocks. */
export const elapsedSince = (start: number): number =>
  Number(Math.max(performance.now() - start, 0.001).toFixed(3));
