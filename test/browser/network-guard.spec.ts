import { expect, test } from '../support/browser';

test('a request to the outside is refused and seen, from a worker too', async ({ page, network }) => {
  network.expectRefused('outside.invalid');
  await page.goto('./');
  await page.goto('about:blank');
  const outcome = await page.evaluate(() => {
    const source = `fetch('https://outside.invalid/').then(() => 'sent', () => 'refused').then(postMessage)`;
    const worker = new Worker(URL.createObjectURL(new Blob([source])));
    return new Promise((resolve) => (worker.onmessage = (event) => resolve(event.data)));
  });
  expect(outcome).toBe('refused');
  expect(network.refused()).toEqual(['outside.invalid']);
});
