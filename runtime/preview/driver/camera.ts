// Runs inside a page, like main.ts. It is large, so it is sent only for a screenshot.
import { snapdom } from '@zumer/snapdom';
import type { DriverApi } from '../actions';

const QUALITY = 0.8;
const RESIZE_LIMIT_MS = 2_000;

export const photograph: DriverApi['photograph'] = async (width) => {
  // The frame hears of its new size from another process.
  for (const start = Date.now(); innerWidth !== width && Date.now() - start < RESIZE_LIMIT_MS;)
    await new Promise((resolve) => setTimeout(resolve, 20));
  await new Promise((resolve) => setTimeout(resolve, 50));

  // The page's background covers the whole viewport, however short the page is.
  const backgroundColor =
    [document.documentElement, document.body]
      .map((element) => getComputedStyle(element).backgroundColor)
      .find((colour) => colour !== 'rgba(0, 0, 0, 0)') ?? 'white';
  const canvas = await snapdom.toCanvas(document.documentElement, {
    clip: 'viewport',
    dpr: 1,
    backgroundColor,
    cache: false,
    reconcile: true,
  });
  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, 'image/jpeg', QUALITY));
  if (!blob) throw new Error('The page has no size, so there is no picture.');
  return new Uint8Array(await blob.arrayBuffer());
};
