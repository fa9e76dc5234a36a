import { ancestry, isDisabled, isVisible } from './elements';

const FOCUSABLE =
  'a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]:read-write';

let last: HTMLElement | undefined;
let acting = false;
/** The user has touched the page since the last action. */
let byUser = false;
/** The fields that the agent has typed in, and the value that the page last heard of by a `change`. */
const edited = new WeakMap<Element, unknown>();

/**
 * The app takes the keyboard back after each action, as its user may be typing. The page must not notice, or its menus
 * would close between two actions.
 */
export function keepFocus(): void {
  const leavesPage = ({ isTrusted, relatedTarget }: FocusEvent): boolean =>
    isTrusted && !acting && !relatedTarget && !byUser;
  const onLeave = (event: FocusEvent): void => {
    if (leavesPage(event)) event.stopImmediatePropagation();
    else if (event.target instanceof Element) commit(event.target);
  };
  // The browser's own `change` would come when the app takes the keyboard, so `commit` sends it instead.
  const onChange = (event: Event): void => {
    if (event.isTrusted && edited.has(event.target as Element)) event.stopImmediatePropagation();
  };
  // A page often moves the focus a moment after the action, as a dialog does once it is drawn.
  addEventListener('focusin', () => (last = focused()), { capture: true });
  for (const type of ['pointerdown', 'keydown'])
    addEventListener(type, ({ isTrusted }) => (byUser ||= isTrusted), { capture: true });
  addEventListener('blur', onLeave, { capture: true });
  addEventListener('focusout', onLeave, { capture: true });
  addEventListener('change', onChange, { capture: true });
  addEventListener('keydown', ({ isTrusted, target }) => isTrusted && edited.delete(target as Element), {
    capture: true,
  });
}

export function noteEdit(field: Element): void {
  if ('value' in field && !edited.has(field)) edited.set(field, field.value);
}

/** Tells the page that an edit is over, as Enter and leaving the field do. */
export function commit(field: Element): void {
  if (!('value' in field) || !edited.has(field) || edited.get(field) === field.value) return;
  edited.set(field, field.value);
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Runs an action with the focus where the last one left it. */
export async function withFocus<Result>(act: () => Promise<Result>): Promise<Result> {
  if (focused() === document.body && last?.isConnected) last.focus({ preventScroll: true });
  acting = true;
  byUser = false;
  try {
    return await act();
  } finally {
    acting = false;
    last = focused();
  }
}

export function focused(root: DocumentOrShadowRoot = document): HTMLElement {
  const active = (root.activeElement ?? document.body) as HTMLElement;
  return active.shadowRoot?.activeElement ? focused(active.shadowRoot) : active;
}

/** As a pointer does: it focuses the nearest thing that can be, or else nothing. */
export function focusAt(element: Element): void {
  const next = [...ancestry(element)].find((one) => one.matches(FOCUSABLE));
  if (next) (next as HTMLElement).focus({ preventScroll: true });
  else focused().blur();
}

/** As the Tab key does. */
export function moveFocus(step: 1 | -1): void {
  const scope = document.querySelector('dialog:modal') ?? document;
  const from = focused();
  const rank = ({ tabIndex }: HTMLElement): number => (tabIndex > 0 ? tabIndex : Number.MAX_SAFE_INTEGER);
  const stops = [...scope.querySelectorAll<HTMLElement>(FOCUSABLE)]
    .filter(
      (one) =>
        one === from || ((one.tabIndex >= 0 || one.isContentEditable) && isVisible(one) && !isDisabled(one)),
    )
    .sort((a, b) => rank(a) - rank(b));
  const index = stops.indexOf(from);
  stops.at(index < 0 ? Math.min(step, 0) : (index + step) % stops.length)?.focus();
}
