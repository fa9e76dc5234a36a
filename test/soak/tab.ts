import type { Page } from '@playwright/test';
import { App } from '../support/app';

export const BROWSER_FAULTS = ['killed worker', 'killed sandbox', 'reload', 'crashed tab'] as const;
export type BrowserFault = (typeof BROWSER_FAULTS)[number];

/** What the page asks of its user, by the words that it shows. The first that is there counts. */
const NEEDS = {
  room: /storage is full/,
  reload: /Reload the page/,
  nothing: /^Stop$/m,
  continue: /^(Continue|Retry)$/m,
  task: /^Send$/m,
};

/** The session's tab: what can be done to it, and what a user does about it. */
export class Tab {
  page!: Page;
  readonly errors: string[] = [];

  static async of(page: Page): Promise<Tab> {
    await page.context().addInitScript(keepWorker);
    const tab = new Tab();
    tab.#adopt(page);
    return tab;
  }

  #adopt(page: Page): void {
    this.page = page;
    page.on('pageerror', (error) => this.errors.push(error.stack ?? error.message));
    // It fails only for a worker that has already been killed.
    page.on('worker', (worker) => void worker.evaluate(hurryLongTimers).catch(() => {}));
  }

  /** Resolves once the product has noticed. False if there was nothing to strike. */
  async strike(fault: BrowserFault): Promise<boolean> {
    const { page } = this;
    if (fault === 'killed worker') return page.evaluate(killWorker);
    if (fault === 'killed sandbox') return page.evaluate(killSandbox);
    if (fault === 'reload') return page.reload().then(() => true);
    const devtools = await page.context().newCDPSession(page);
    // The renderer dies with its workers, and no handler gets to run.
    await Promise.all([page.waitForEvent('crash'), void devtools.send('Page.crash').catch(() => {})]);
    this.#adopt(await page.context().newPage());
    await Promise.all([page.close(), this.page.goto(page.url())]);
    return true;
  }

  async need(): Promise<keyof typeof NEEDS> {
    const words = await this.page.evaluate(() =>
      [...document.querySelectorAll('button, .notices')]
        .map((node) => (node.ariaLabel ?? node.textContent).trim())
        .join('\n'),
    );
    return (
      (Object.keys(NEEDS) as (keyof typeof NEEDS)[]).find((need) => NEEDS[need].test(words)) ?? 'nothing'
    );
  }

  /** A button may go before it is pressed. The next look at the page then says what to do. */
  async press(name: RegExp): Promise<void> {
    const button = new App(this.page).button(name).first();
    await button.click({ timeout: 2000 }).catch(() => {});
  }

  /** Sets the browser's quota this far above what is in use, or with no figure lifts it. */
  async leaveRoom(bytes?: number): Promise<void> {
    const devtools = await (this.#quota ??= this.#quotaSession());
    const { origin } = new URL(this.page.url());
    const { usage } = await devtools.send('Storage.getUsageAndQuota', { origin });
    await devtools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: bytes && usage + bytes });
  }

  #quota?: ReturnType<ReturnType<Page['context']>['newCDPSession']>;

  /** On a page of its own, since a quota lasts only as long as the page through which it was set. */
  async #quotaSession() {
    const context = this.page.context();
    const page = await context.newPage();
    await page.goto(new URL('sandbox.html', this.page.url()).href);
    return context.newCDPSession(page);
  }
}

function keepWorker(): void {
  window.Worker = class extends Worker {
    constructor(url: URL, options?: WorkerOptions) {
      super(url, options);
      if (options?.name === 'harness') window.harness = this;
    }

    terminate() {
      if (window.harness === this) window.harness = undefined;
      super.terminate();
    }

    /** Behind the page's back. */
    kill() {
      super.terminate();
    }
  };
}

async function killWorker(): Promise<boolean> {
  const { harness } = window;
  harness?.kill();
  for (let waited = 0; harness && window.harness === harness; waited += 20) {
    if (waited > 70_000) throw new Error('The page never noticed that its worker was killed.');
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return harness !== undefined;
}

function killSandbox(): boolean {
  const frame = document.querySelector('iframe[title=Sandbox]');
  frame?.remove();
  return frame !== null;
}

/** The product gives a silent server 5 or 10 minutes. Here those pass in as many quarters of a second. */
function hurryLongTimers(): void {
  const { setTimeout } = self;
  self.setTimeout = (work, ms = 0, ...rest) => setTimeout(work, ms >= 300_000 ? ms / 240 : ms, ...rest);
}
