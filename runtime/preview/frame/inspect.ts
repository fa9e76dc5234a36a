import { messageOf } from '../../../common/errors';
import type { Calls } from '../../../common/rpc';
import type { ConsoleLevel, PageApi, PageOwner } from '../protocol';
import type { Activity } from './activity';
import { consoleText } from './console-text';
import { picker } from './picker';

interface Inspected {
  owner: Calls<PageOwner>;
  activity: Activity;
  driven: boolean;
  /** The address that a script's blob stands for. */
  addressOf?(blob: string): string | undefined;
}

type Report = (text: string, level: ConsoleLevel, stack?: string) => void;

const LEVELS = { log: 'log', info: 'log', table: 'log', warn: 'warn', error: 'error' } as const;
/** Of each level. A page that logs in a loop must not flood the app. */
const MAX_MESSAGES_A_SECOND = 100;

/** Lets the app see into a page: reports its console, errors and requests, and adds to `api` what the app can ask. */
export function inspect(api: Partial<PageApi>, { owner, activity, driven, addressOf }: Inspected): void {
  const plainFetch = fetch;
  const report = limited(owner);
  watchConsole(report);
  watchErrors(report, addressOf);
  watchRequests(report, activity);
  if (driven) {
    activity.watchTimers();
    answerDialogs(api, report, owner);
  }
  Object.assign(api, {
    settle: (limitMs) => activity.settle(limitMs),
    install: (bundle) => void Object.assign(api, new Function(`${bundle}\nreturn exported`)()),
    readScript: async (path) => (await plainFetch(path)).text(),
    ...picker(),
  } satisfies Partial<PageApi>);
}

function limited(owner: Calls<PageOwner>): Report {
  const sent = new Map<ConsoleLevel, number>();
  let since = 0;
  return (text, level, stack) => {
    if (performance.now() - since > 1_000) {
      since = performance.now();
      sent.clear();
    }
    const count = (sent.get(level) ?? 0) + 1;
    sent.set(level, count);
    if (count <= MAX_MESSAGES_A_SECOND) void owner.report(text, level, stack);
  };
}

const stackOf = (value: unknown): string => (value instanceof Error && value.stack) || '';
const here = (): string => stackOf(new Error());

function watchConsole(report: Report): void {
  for (const name of Object.keys(LEVELS) as (keyof typeof LEVELS)[]) {
    const real = console[name] as (...args: unknown[]) => void;
    console[name] = (...args: unknown[]) => {
      report(consoleText(args), LEVELS[name], [...args.map(stackOf), here()].join('\n'));
      real(...args);
    };
  }
}

function watchErrors(report: Report, addressOf: Inspected['addressOf']): void {
  addEventListener('error', ({ message, error, filename, lineno, colno }) => {
    // A syntax error has no stack, and only the event knows its place.
    report(message, 'error', `${stackOf(error)}\nat ${addressOf?.(filename) ?? filename}:${lineno}:${colno}`);
  });
  addEventListener('unhandledrejection', ({ reason }) =>
    report(`Uncaught (in promise) ${consoleText([reason])}`, 'error', stackOf(reason)),
  );
}

function watchRequests(report: Report, activity: Activity): void {
  /** Gives the function to call with the status, or with why there is none, or with nothing if the page gave up. */
  function begin(method: string, address: unknown): (outcome?: number | string) => void {
    const label = `${method.toUpperCase()} ${address}`;
    const [stack, end] = [here(), activity.begin(label)];
    return (outcome = 0) => {
      if (typeof outcome === 'string') report(`${label} failed: ${outcome}`, 'error', stack);
      else if (outcome >= 400) report(`${label} failed: status ${outcome}`, 'error', stack);
      end();
    };
  }

  const realFetch = fetch;
  window.fetch = async (input, init) => {
    const { method, url } = input instanceof Request ? input : { method: 'GET', url: input };
    const end = begin(init?.method ?? method, url);
    try {
      const response = await realFetch(input, init);
      end(response.status);
      return response;
    } catch (error) {
      const aborted = error instanceof DOMException && error.name === 'AbortError';
      end(aborted ? undefined : messageOf(error).replace('Failed to fetch: ', ''));
      throw error;
    }
  };

  window.XMLHttpRequest = class extends XMLHttpRequest {
    #opened: [method: string, address: string | URL] = ['GET', ''];
    #end: ReturnType<typeof begin> | undefined;

    constructor() {
      super();
      this.addEventListener('load', () => this.#end?.(this.status));
      this.addEventListener('error', () => this.#end?.('there was no answer'));
      this.addEventListener('timeout', () => this.#end?.('it timed out'));
    }

    override open(method: string, address: string | URL, async = true, ...login: (string | null)[]): void {
      this.#end?.();
      this.#opened = [method, address];
      super.open(method, address, async, ...login);
    }

    override send(body?: XMLHttpRequestBodyInit | null): void {
      this.#end = begin(...this.#opened);
      super.send(body);
    }

    override abort(): void {
      this.#end?.();
      super.abort();
    }
  };
}

const OTHER_ANSWERS = {
  alert: '',
  confirm: ' To refuse, click with the text "cancel".',
  prompt: ' To answer otherwise, click with the answer as text.',
};

/** A dialog would stop the page until somebody came. So only one that the user's own click brought is shown. */
function answerDialogs(api: Partial<PageApi>, report: Report, owner: Calls<PageOwner>): void {
  let given: string | undefined;
  let byUser = false;
  api.answerWith = (text) => void ([given, byUser] = [text, false]);
  for (const type of ['pointerdown', 'keydown'])
    addEventListener(type, ({ isTrusted }) => (byUser ||= isTrusted), { capture: true });
  for (const name of ['alert', 'confirm', 'prompt'] as const) {
    const real: (message?: string, suggested?: string) => unknown = window[name].bind(window);
    Reflect.set(window, name, (message = '', suggested = '') => {
      if (!byUser || !navigator.userActivation.isActive) {
        const cancels = name !== 'alert' && /^cancel$/i.test(given ?? '');
        const text = cancels ? null : (given ?? suggested);
        const how = cancels ? 'Cancel' : name === 'prompt' ? JSON.stringify(text) : 'OK';
        const advice = given === undefined ? OTHER_ANSWERS[name] : '';
        report(
          `${name}(${JSON.stringify(message)}) was shown, and answered with ${how}.${advice}`,
          'log',
          here(),
        );
        return { alert: undefined, confirm: !cancels, prompt: text }[name];
      }
      void owner.prompting(true);
      const answer = real(message, suggested);
      void owner.prompting(false);
      return answer;
    });
  }
}
