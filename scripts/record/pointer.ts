import type { Locator, Page } from '@playwright/test';

const GLIDE_MS = 450;

/** A screencast has no mouse pointer, so this draws one. The function it returns glides there and really clicks. */
export async function showPointer(page: Page): Promise<(target: Locator) => Promise<void>> {
  const pointer = await page.evaluateHandle(() => {
    const dot = document.createElement('div');
    dot.style.cssText = `position: fixed; z-index: 9999; left: -13px; top: -13px; width: 26px; height: 26px;
      border: 2px solid white; border-radius: 50%; background: #2563eb99; box-shadow: 0 0 0 1px #2563eb;
      pointer-events: none; translate: 45vw 70vh`;
    return document.body.appendChild(dot);
  });

  return async (target) => {
    const box = await target.boundingBox();
    if (!box) throw new Error(`${target} is not on show, so it cannot be clicked.`);
    const { x, y, width, height } = box;
    await pointer.evaluate(
      async (dot, { translate, duration }) => {
        await dot.animate({ translate }, { duration, easing: 'ease-in-out', fill: 'forwards' }).finished;
        await dot.animate({ scale: [1, 1, 0.6, 1] }, 250).finished;
      },
      { translate: `${x + width / 2}px ${y + height / 2}px`, duration: GLIDE_MS },
    );
    await target.click();
  };
}
