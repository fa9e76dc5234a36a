// Runs inside a page, like main.ts. It is large, so it is sent only for a screenshot.
import { snapdom } from '@zumer/snapdom';
import type { DriverApi } from '../actions';

const CLEAR = 'rgba(0, 0, 0, 0)';
const QUALITY = 0.8;
const RESIZE_LIMIT_MS = 2_000;

export const photograph: DriverApi['photograph'] = async (width) => {
  // The frame hears of its new size from another process.
  for (const start = Date.now(); innerWidth !== width && Date.now() - start < RESIZE_LIMIT_MS;)
    await new Promise((resolve) => setTimeout(resolve, 20));
  await new Promise((resolve) => setTimeout(resolve, 50));

  const restore = dressRoot();
  const canvas = await snapdom
    .toCanvas(document.documentElement, {
      clip: 'viewport',
      dpr: 1,
      backgroundColor: getComputedStyle(document.documentElement).backgroundColor,
      cache: false,
      reconcile: true,
    })
    .finally(restore);
  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, 'image/jpeg', QUALITY));
  if (!blob) throw new Error('The page has no size, so there is no picture.');
  return new Uint8Array(await blob.arrayBuffer());
};

/**
 * SnapDOM draws the root as any other element. So for that moment it is given what a browser does for it unasked: it
 * holds its children's margins, fills the viewport and has the body's background. Gives the function that undoes this.
 */
function dressRoot(): () => void {
  const { documentElement: root, body } = document;
  const [ofRoot, ofBody] = [getComputedStyle(root), getComputedStyle(body)];
  const isBare = ofRoot.backgroundColor === CLEAR && ofRoot.backgroundImage === 'none';
  const { background, backgroundColor, backgroundImage, backgroundSize } = isBare ? ofBody : ofRoot;
  const tiles = backgroundSize === 'auto' && /^[\w-]*gradient/.test(backgroundImage);
  const dress = {
    transition: 'none',
    background,
    backgroundColor: backgroundColor === CLEAR ? 'Canvas' : backgroundColor,
    backgroundSize: tiles ? `100% ${root.offsetHeight}px` : backgroundSize,
    display: ofRoot.display === 'block' ? 'flow-root' : ofRoot.display,
    minHeight: '100vh',
  };

  const own = [root, body].map(({ style }) => [style, style.cssText] as const);
  Object.assign(root.style, dress);
  if (isBare) body.style.backgroundImage = 'none';
  return () => own.forEach(([style, text]) => (style.cssText = text));
}
