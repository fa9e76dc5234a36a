import type { BrowserContext } from '@playwright/test';

/** What happened in the browser, told through the console as it happens, so that no crash can take it back. */
export class Witness {
  /** The user's messages and the finished commands that have been on screen. */
  readonly shown = new Set<string>();
  /** For each command, the random numbers that it printed: one for each time it ran. */
  readonly runs = new Map<string, Set<string>>();
  onCommand = (): void => {};

  async watch(context: BrowserContext): Promise<void> {
    await context.addInitScript(watchScreen);
    await context.addInitScript(watchSandbox);
    context.on('console', (message) => {
      const [, shown] = /^shown (\S+)$/.exec(message.text()) ?? [];
      if (shown) this.shown.add(shown);
      for (const [, mark, number] of message.text().matchAll(/(command-\d+) ran (\d+)/g)) {
        this.runs.set(mark, (this.runs.get(mark) ?? new Set<string>()).add(number));
        this.onCommand();
      }
    });
  }
}

function watchScreen(): void {
  if (window !== top) return;
  const told = new Set<string>();
  const marksIn = (selector: string, mark: RegExp) =>
    [...document.querySelectorAll(selector)].flatMap((node) => node.textContent.match(mark) ?? []);
  new MutationObserver(() => {
    const tasks = marksIn('[aria-label="Conversation"]', /task-\d+(?=\.)/g);
    for (const mark of [...tasks, ...marksIn('[aria-label="bash, done"]', /command-\d+(?= )/g)]) {
      if (!told.has(mark)) console.debug(`shown ${mark}`);
      told.add(mark);
    }
  }).observe(document, { subtree: true, childList: true, attributeFilter: ['aria-label'] });
}

/**
 * Hears output where it leaves the sandbox's supervisor, before the harness or its storage have a say.
 * A file could not show a repeat, since a crash puts the files back to the last checkpoint.
 */
function watchSandbox(): void {
  if (origin !== 'null') return;
  function tap(): void {
    const { postMessage } = MessagePort.prototype;
    const hear = (value: unknown): void => {
      if (value instanceof Uint8Array) {
        const text = new TextDecoder().decode(value.subarray(0, 200));
        if (text.startsWith('command-')) console.debug(text);
      } else if (value && typeof value === 'object') Object.values(value).forEach(hear);
    };
    MessagePort.prototype.postMessage = function (...args) {
      hear(args[0]);
      return Reflect.apply(postMessage, this, args);
    };
  }
  // The frame makes one blob, which is the supervisor's script.
  window.Blob = class extends Blob {
    constructor(parts: BlobPart[], options: BlobPropertyBag) {
      super([`(${tap})();`, ...parts], options);
    }
  };
}
