import { readFileSync } from 'node:fs';
import { ISOLATION_HEADERS, serveFolder } from '../../src/cli/static-server';
import { test as base } from '../../test/support/browser';
import { instantEndpoint } from './instant-endpoint';
import { launchPlainChromium } from './plain-chromium';

const ROOT = '.cache/bench';

/** Runs first in each loop's worker, and times what passes between a reply's arrival and the next request. */
function timeOwnWork() {
  const send = fetch;
  const times = [];
  let answered;
  globalThis.fetch = async (url, init) => {
    if (init?.method !== 'POST') return send(url, init);
    if (answered) times.push(performance.now() - answered);
    const response = await send(url, init);
    answered = performance.now();
    if (response.headers.has('last-step')) new BroadcastChannel('own-times').postMessage(times);
    return response;
  };
}

export const test = base.extend({
  /** Serves bench/pages, with an endpoint at `v1` that answers at once. */
  site: async ({}, use) => {
    const endpoint = instantEndpoint();
    async function serveTimed({ url }, response) {
      response.writeHead(200, { ...ISOLATION_HEADERS, 'content-type': 'text/javascript' });
      response.end(`(${timeOwnWork})();${readFileSync(ROOT + url)}`);
    }
    const intercept = (request, response) =>
      /^\/assets\/(harness|peers)\.worker[\w-]*\.js$/.test(request.url)
        ? serveTimed(request, response)
        : endpoint.intercept(request, response);
    const server = await serveFolder({ root: ROOT, port: 0, intercept });
    await use({ url: server.url, endpoint });
    await server.close();
  },
  plain: async ({ network }, use) => {
    const browser = launchPlainChromium(network);
    await use(browser);
    await browser.close();
  },
});

export { expect } from '@playwright/test';
