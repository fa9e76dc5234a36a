import { expect, type Page } from '@playwright/test';
import axe from 'axe-core';

/** A theme changes only colours, so the second is checked only for those. */
const THEMES = { light: {}, dark: { runOnly: ['color-contrast', 'link-in-text-block'] } };

export async function audit(page: Page, place: string, part = 'html') {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  for (const [colorScheme, rules] of Object.entries(THEMES)) {
    await page.emulateMedia({ colorScheme });
    const options = { ...rules, iframes: false, preload: false, resultTypes: ['violations'] };
    const violations = await page.evaluate(
      async ([part, options]) => (await window.axe.run(part, options)).violations,
      [part, options],
    );
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`),
      );
    expect.soft(serious, `${place}, ${colorScheme}`).toEqual([]);
  }
}
