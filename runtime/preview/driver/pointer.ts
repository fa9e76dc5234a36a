import { ancestry } from './elements';
import { focusAt } from './focus';
import { styleAsHovered } from './hover';
import { elementAt, type Spot } from './targets';

const POINTER = { pointerId: 1, pointerType: 'mouse', isPrimary: true, width: 1, height: 1 };

/** What the pointer is on, and all that holds it. */
let under: Element[] = [];

/** To what lies at the spot, unless `to` is given. The page may have drawn that anew since the last event. */
async function send(type: string, spot: Spot, more: PointerEventInit = {}, to?: Element): Promise<boolean> {
  const { hit, clientX, clientY } = spot;
  const bubbles = !/enter|leave/.test(type);
  const init = { clientX, clientY, bubbles, cancelable: bubbles, composed: bubbles, view: window, ...more };
  const event = /^(mouse|dbl)/.test(type)
    ? new MouseEvent(type, init)
    : new PointerEvent(type, { ...init, ...POINTER });
  const goesOn = (to ?? (hit.isConnected ? hit : elementAt(clientX, clientY)))?.dispatchEvent(event);
  // Frameworks draw in a microtask, which a real event would have run by now.
  await Promise.resolve();
  return goesOn ?? false;
}

export async function moveTo(spot: Spot): Promise<void> {
  const { hit } = spot;
  const before = under.filter(({ isConnected }) => isConnected);
  const [left] = before;
  under = [...ancestry(hit)];
  styleAsHovered(hit);
  for (const device of left === hit ? [] : ['pointer', 'mouse']) {
    if (left) await send(`${device}out`, spot, { relatedTarget: hit }, left);
    for (const one of before.filter((each) => !under.includes(each)))
      await send(`${device}leave`, spot, { relatedTarget: hit }, one);
    await send(`${device}over`, spot, { relatedTarget: left });
    for (const one of under.filter((each) => !before.includes(each)).reverse())
      await send(`${device}enter`, spot, { relatedTarget: left }, one);
  }
  await send('pointermove', spot);
  await send('mousemove', spot);
}

/** All the events of a real click, in their order. Menus often open on the first of them, not on `click`. */
export async function clickAt(spot: Spot, { button = 0, detail = 1 } = {}): Promise<void> {
  const down = { button, buttons: button || 1 };
  await moveTo(spot);
  const asMouse = await send('pointerdown', spot, { ...down, pressure: 0.5 });
  if (!asMouse || (await send('mousedown', spot, { ...down, detail }))) focusAt(spot.hit);
  if (button === 2) await send('contextmenu', spot, down);
  await send('pointerup', spot, { button });
  if (asMouse) await send('mouseup', spot, { button, detail });
  await send(button === 0 ? 'click' : 'auxclick', spot, { button, detail });
}

export async function doubleClickAt(spot: Spot): Promise<void> {
  await clickAt(spot);
  await clickAt(spot, { detail: 2 });
  await send('dblclick', spot, { detail: 2 });
}
