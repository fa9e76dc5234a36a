import type { PageApi, Picked } from '../protocol';

interface Fiber {
  /** Where the element was written: a stack in React 19, and a place before it. */
  _debugStack?: Error;
  _debugSource?: { fileName: string; lineNumber: number };
  _debugOwner?: Fiber;
}

/** What frameworks leave on an element in development. */
interface Annotated extends Element {
  __svelte_meta?: { loc?: { file: string; line: number } };
  __vueParentComponent?: { type: { __file?: string } };
}

/** All that a press of a mouse or a finger sends. The page must hear none of it. */
const PRESS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'touchend', 'click'];
const MAX_OWNERS = 5;

/** Lets the user point at an element, with the mouse, or with Tab and Enter. */
export function picker(): Pick<PageApi, 'pick' | 'stopPicking'> {
  let stop = (): void => {};
  return {
    stopPicking: () => stop(),
    pick: () =>
      new Promise((resolve) => {
        stop();
        const listening = new AbortController();
        const box = document.documentElement.appendChild(document.createElement('tabwright-picker'));
        const on = (type: string, listener: (event: Event) => void): void =>
          addEventListener(type, listener, { capture: true, passive: false, signal: listening.signal });
        function finish(element?: Element): void {
          box.remove();
          // The rest of this press is still to come.
          setTimeout(() => listening.abort());
          resolve(element && describe(element));
        }
        stop = finish;

        for (const type of ['pointermove', 'focusin']) on(type, (event) => outline(box, targetOf(event)));
        for (const type of [...PRESS, 'keydown']) {
          on(type, (event) => {
            const key = event instanceof KeyboardEvent ? event.key : undefined;
            // The agent's events are not the user's choice.
            if (!event.isTrusted || (key && key !== 'Enter' && key !== 'Escape')) return;
            event.preventDefault();
            event.stopImmediatePropagation();
            if (key === 'Escape') finish();
            // A disabled button gets no click.
            else if (key || type === 'pointerup') finish(targetOf(event));
          });
        }
      }),
  };
}

/** For a shape of an icon, what holds the icon. */
function targetOf({ target }: Event): Element {
  if (!(target instanceof Element)) return document.body;
  return target.closest('svg')?.closest('button, a') ?? target;
}

function outline(box: HTMLElement, element: Element): void {
  if (!box.isConnected) return;
  const { left, top, width, height } = element.getBoundingClientRect();
  box.style.cssText = `all: initial; position: fixed; left: ${left}px; top: ${top}px; width: ${width}px;
    height: ${height}px; outline: 2px solid #2b7bf0; border-radius: 2px; background: #2b7bf026; pointer-events: none`;
  // As a popover it lies over an open dialog too.
  box.popover = 'manual';
  box.togglePopover(true);
}

function describe(element: Annotated): Picked {
  const words =
    element.textContent.trim() ||
    ['aria-label', 'alt', 'placeholder', 'title'].map((name) => element.getAttribute(name)).find(Boolean);
  const fiber: Fiber | undefined = Object.entries(element).find(([key]) =>
    key.startsWith('__reactFiber$'),
  )?.[1];
  // A library's component writes its own elements, so the project's line is an owner's.
  const fibers: Fiber[] = [];
  for (let each = fiber; each && fibers.length < MAX_OWNERS; each = each._debugOwner) fibers.push(each);
  const react = fibers.find(({ _debugSource }) => _debugSource)?._debugSource;
  const svelte = element.__svelte_meta?.loc;
  return {
    tag: element.localName,
    text: words ?? '',
    selector: selectorOf(element),
    source: svelte
      ? `${svelte.file}:${svelte.line}`
      : react
        ? `${react.fileName}:${react.lineNumber}`
        : element.__vueParentComponent?.type.__file,
    stack: fibers.map(({ _debugStack }) => _debugStack?.stack ?? '').join('\n'),
  };
}

function selectorOf(element: Element): string {
  const { id, localName, parentElement: parent } = element;
  if (id) return `#${CSS.escape(id)}`;
  if (!parent || element === document.body) return localName;
  const alike = [...parent.children].filter((child) => child.localName === localName);
  const position = alike.length > 1 ? `:nth-of-type(${alike.indexOf(element) + 1})` : '';
  return `${selectorOf(parent)} > ${CSS.escape(localName)}${position}`;
}
