import { focusAt } from './focus';
import type { Spot } from './targets';

let hovered: Element | undefined;

/** All the events of a real click, in their order. Menus often open on the first of them, not on `click`. */
export async function clickAt({ hit, clientX, clientY }: Spot): Promise<void> {
  async function send(type: string, to: Element, more: PointerEventInit = {}): Promise<boolean> {
    const bubbles = !/enter|leave/.test(type);
    const init = { clientX, clientY, bubbles, cancelable: bubbles, composed: true, view: window, ...more };
    const goesOn = to.dispatchEvent(
      type.startsWith('mouse')
        ? new MouseEvent(type, init)
        : new PointerEvent(type, {
            ...init,
            pointerId: 1,
            pointerType: 'mouse',
            isPrimary: true,
            width: 1,
            height: 1,
          }),
    );
    // Frameworks draw in a microtask, which a real event would have run by now.
    await Promise.resolve();
    return goesOn;
  }

  const left = hovered?.isConnected && hovered !== hit ? hovered : undefined;
  for (const device of ['pointer', 'mouse']) {
    if (left) for (const move of ['out', 'leave']) await send(device + move, left, { relatedTarget: hit });
    if (hovered !== hit)
      for (const move of ['over', 'enter']) await send(device + move, hit, { relatedTarget: left });
    await send(`${device}move`, hit);
  }
  hovered = hit;

  const asMouse = await send('pointerdown', hit, { buttons: 1, pressure: 0.5 });
  if (!asMouse || (await send('mousedown', hit, { buttons: 1, detail: 1 }))) focusAt(hit);
  await send('pointerup', hit);
  if (asMouse) await send('mouseup', hit, { detail: 1 });
  await send('click', hit, { detail: 1 });
}
