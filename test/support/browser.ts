import { test as base, expect } from '@playwright/test';
import { serveFolder } from '../../src/cli/static-server';
import { startNetworkGuard } from './network-guard';

/** It would download the whole site in every test. hosting.spec.ts serves the app with it. */
const withoutServiceWorker = (request, response) =>
  request.url === '/sw.js' ? Promise.resolve(void response.writeHead(404).end()) : undefined;

const served = (root) => [
  async ({}, use) => {
    const server = await serveFolder({ root, port: 0, intercept: withoutServiceWorker });
    await use(server.url);
    await server.close();
  },
  { scope: 'worker' },
];

export const test = base.extend({
  /** The built app. */
  appUrl: served('dist'),
  /** The built pages of test/pages. */
  pagesUrl: served('.cache/pages'),
  baseURL: ({ appUrl }, use) => use(appUrl),
  network: async ({}, use) => {
    const guard = await startNetworkGuard();
    await use(guard);
    guard.close();
    expect(guard.unexpected(), 'requests that tried to leave this machine').toEqual([]);
  },
  proxy: ({ network }, use) => use(network.proxy),
});

export { expect };
