import type { FrameLocator, Locator, Page } from '@playwright/test';
import { strToU8, zipSync } from 'fflate';
import { endpointFromUrl } from '../../src/model/endpoint';
import { expect, test as base } from './browser';
import { startEndpoint, type EndpointOptions, type EndpointScript } from './endpoint';

export type Files = Record<string, string | Uint8Array>;

/** Two tests, of which one fails until `a - b` becomes `a + b`. */
export const SUM_PROJECT: Files = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
  'src/sum.js': 'export const sum = (a, b) => a - b;\n',
  'test/sum.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { sum } from '../src/sum.js';
test('adds', () => assert.equal(sum(1, 2), 3));
test('adds nothing', () => assert.equal(sum(1, 0), 1));
`,
};

/** The built app, driven as a user drives it. */
export class App {
  readonly conversation: Locator;
  readonly messageBox: Locator;
  readonly approval: Locator;
  readonly steps: Locator;
  readonly stopButton: Locator;
  /** The page in the Preview pane. */
  readonly preview: FrameLocator;

  constructor(readonly page: Page) {
    this.conversation = page.getByRole('region', { name: 'Conversation', exact: true });
    this.messageBox = page.getByRole('textbox', { name: 'Message', exact: true });
    this.approval = page.getByRole('region', { name: /^Approve / });
    this.steps = page.getByRole('listbox', { name: 'Steps' }).getByRole('option');
    this.stopButton = this.button('Stop');
    this.preview = page
      .getByRole('tabpanel', { name: 'Preview' })
      .frameLocator('iframe')
      .frameLocator('iframe');
  }

  button(name: string | RegExp) {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** Saves an endpoint as the settings page would. Call it before the page loads. */
  async saveEndpoint({ url, model }: { url: string; model: string }, more = {}) {
    const saved = { ...endpointFromUrl(url, model), ...more };
    await this.page.context().addInitScript(
      ([key, json]) => {
        if (window === top && origin !== 'null') localStorage[key] ??= json;
      },
      [`tabwright.endpoint.${saved.id}`, JSON.stringify(saved)],
    );
  }

  /** Opens the files as a zip from the home page, and waits for the embedded sandbox. */
  async openProject(files: Files = SUM_PROJECT, { at = './', badge = /No network/ } = {}) {
    const bytes = Object.entries(files).map(([path, data]) => [
      path,
      typeof data === 'string' ? strToU8(data) : data,
    ]);
    const buffer = Buffer.from(zipSync(Object.fromEntries(bytes)));
    await this.page.goto(at);
    const chooser = this.page.waitForEvent('filechooser');
    await this.button('Open a zip').click();
    await (await chooser).setFiles({ name: 'project.zip', mimeType: 'application/zip', buffer });
    await expect(this.button(badge)).toBeVisible();
  }

  async send(text: string) {
    await this.messageBox.fill(text);
    await this.messageBox.press('Enter');
  }

  async setMode(mode: 'read-only' | 'ask' | 'auto-edit' | 'auto') {
    await this.page.getByRole('combobox', { name: 'Permissions' }).selectOption(mode);
    await expect(this.conversation).toContainText('Set mode');
  }

  /** Waits for the question about this tool, then answers it. */
  async answer(tool: string, answer: 'Allow once' | 'Allow for this session' | 'Deny') {
    const question = this.page.getByRole('region', { name: `Approve ${tool}` });
    await question.getByRole('button', { name: answer, exact: true }).click();
  }

  /** Waits until the conversation shows this and the run has ended. */
  async finished(text: string | RegExp) {
    await expect(this.conversation).toContainText(text);
    await expect(this.stopButton).toBeHidden();
  }

  /** The cards of a tool's calls. */
  calls(tool: string, status = '') {
    return this.conversation.getByRole('group', { name: `${tool}, ${status}` });
  }

  async pane(name: string) {
    await this.page.getByRole('tablist', { name: 'Panes' }).getByRole('tab', { name }).click();
    return this.page.getByRole('tabpanel', { name });
  }
}

/** Adds `app`, and `connect`, which starts a loopback endpoint and saves it as the app's model. */
export const test = base.extend({
  app: async ({ page }, use) => {
    const errors: Error[] = [];
    page.on('pageerror', (error) => errors.push(error));
    // As after a failed first try, so that a new session goes straight to the embedded runtime.
    await page.context().addInitScript(() => {
      if (window === top && origin !== 'null')
        sessionStorage['tabwright.webcontainer-failure'] ??= 'This is a test.';
    });
    await use(new App(page));
    expect(errors, 'uncaught errors in the page').toEqual([]);
  },
  connect: async ({ app }, use) => {
    const started = [];
    await use(async (script: EndpointScript, options: EndpointOptions = {}) => {
      const endpoint = await startEndpoint(script, options);
      started.push(endpoint);
      await app.saveEndpoint(endpoint, { contextWindow: options.contextWindow ?? 32_000 });
      return endpoint;
    });
    await Promise.all(started.map((endpoint) => endpoint.close()));
  },
});

export { expect };
