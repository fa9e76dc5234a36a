import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import config from '../../playwright.config';
import { TRUST_FLAG } from './slow-site';

/**
 * Chromium as a user has it: its storage is on disk, and nothing watches its network. Playwright keeps IndexedDB in
 * memory and has every request body copied to it, which doubles the time of a bare fetch and flatters all the rest.
 */
export function launchPlainChromium({ proxy, expectRefused }) {
  // With a profile of its own, the browser asks for these whatever its flags say.
  for (const host of ['update.googleapis.com', 'accounts.google.com']) expectRefused(host);
  const { executablePath = chromium.executablePath(), args } = config.use.launchOptions;
  const profile = mkdtempSync(join(tmpdir(), 'tabwright-bench-'));
  const flags = [
    ...['--headless', '--no-sandbox', '--no-first-run', '--disable-component-update', '--disable-extensions'],
    ...['--remote-debugging-pipe', '--window-size=1280,800', `--user-data-dir=${profile}`],
    `--proxy-server=${proxy.server}`,
    TRUST_FLAG,
  ];
  const child = spawn(executablePath, [...args, ...flags, 'about:blank'], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  });
  const send = devtoolsOver(child.stdio[3], child.stdio[4]);

  async function attach(targetId) {
    const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
    const call = (method, params?) => send(method, params, sessionId);
    return {
      call,
      /** Like Playwright's: `work` runs in the page. */
      async evaluate(work, argument?) {
        const expression = `(${work})(${JSON.stringify(argument)})`;
        const answer = await call('Runtime.evaluate', {
          expression,
          awaitPromise: true,
          returnByValue: true,
        });
        if (answer.exceptionDetails) throw new Error(answer.result.description || answer.result.className);
        return answer.result.value;
      },
      async worker(name) {
        await call('Target.setAutoAttach', {
          autoAttach: true,
          waitForDebuggerOnStart: false,
          flatten: true,
        });
        const { targetInfos } = await send('Target.getTargets');
        return attach(
          targetInfos.findLast(({ type, url }) => type === 'worker' && url.includes(name)).targetId,
        );
      },
      close: () => send('Target.closeTarget', { targetId }),
    };
  }

  return {
    async open(url) {
      const tab = await attach((await send('Target.createTarget', { url: 'about:blank' })).targetId);
      if (url === undefined) return tab;
      await tab.call('Page.navigate', { url });
      await tab.evaluate(
        () =>
          document.readyState === 'complete' ||
          new Promise((loaded) => addEventListener('load', loaded)).then(Boolean),
      );
      return tab;
    },
    /** The processor time that each kind of the browser's processes has used, in milliseconds. */
    async processorTimes() {
      const times = {};
      for (const { type, cpuTime } of (await send('SystemInfo.getProcessInfo')).processInfo)
        times[type] = (times[type] ?? 0) + cpuTime * 1000;
      return times;
    },
    async close() {
      void send('Browser.close');
      await once(child, 'exit');
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** The DevTools protocol on a pipe: JSON messages, each ended by a zero byte. */
function devtoolsOver(input, output) {
  const waiting = new Map();
  let [lastId, rest] = [0, ''];
  output.setEncoding('utf8').on('data', (text) => {
    const messages = (rest + text).split('\0');
    rest = messages.pop();
    for (const message of messages.map((json) => JSON.parse(json))) waiting.get(message.id)?.(message);
  });
  return async (method, params = {}, sessionId?) => {
    const id = ++lastId;
    input.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const { result, error } = await new Promise((resolve) => waiting.set(id, resolve));
    waiting.delete(id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };
}
