// A script's key event has no effect of its own, so what the browser would do for each key is done here.
import { quoted } from './elements';
import { commit, focused, moveFocus, noteEdit } from './focus';
import { refuse } from './targets';

const KEY_CODES: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Escape: 27,
  ' ': 32,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Delete: 46,
};
const ALIASES: Record<string, string> = { space: ' ', esc: 'Escape', return: 'Enter', del: 'Delete' };
const MODIFIERS: [RegExp, keyof KeyboardEventInit][] = [
  [/^shift$/i, 'shiftKey'],
  [/^(ctrl|control(ormeta)?)$/i, 'ctrlKey'],
  [/^(alt|option)$/i, 'altKey'],
  [/^(meta|cmd|command)$/i, 'metaKey'],
];
const STEPS: Record<string, 1 | -1> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
const BUTTONS = 'button, summary, input:is([type=submit], [type=button], [type=reset], [type=image])';

export type Key = KeyboardEventInit & { key: string };

/** From such as `Enter`, `a` or `Shift+Tab`. */
export function parseKey(text: string): Key {
  const parts = text.split(/\+(?=.)/);
  const name = parts.pop() ?? '';
  const known = Object.keys(KEY_CODES).find(
    (key) => key.toLowerCase().replace('arrow', '') === name.toLowerCase().replace('arrow', ''),
  );
  const key = [...name].length === 1 || /^F\d\d?$/.test(name) ? name : (ALIASES[name.toLowerCase()] ?? known);
  const held = parts.map((part) => MODIFIERS.find(([pattern]) => pattern.test(part))?.[1]);
  if (!key || held.includes(undefined))
    refuse(
      `${quoted(text)} is not a key`,
      'Give one such as Enter, Escape, ArrowDown, a or Shift+Tab. For words, use type.',
    );
  return { key, ...Object.fromEntries(held.map((modifier) => [modifier, true])) };
}

/** Presses and releases a key, on whatever has the focus. */
export async function strike(given: Key): Promise<void> {
  const { key } = given;
  const keyCode = KEY_CODES[key] ?? keyCodeOf(key);
  const code = /^[a-z]$/i.test(key)
    ? `Key${key.toUpperCase()}`
    : /^\d$/.test(key)
      ? `Digit${key}`
      : key.replace(' ', 'Space');
  const init = { ...given, code, keyCode, which: keyCode, bubbles: true, cancelable: true, composed: true };
  const send = async (type: string, more = {}): Promise<boolean> => {
    const goesOn = focused().dispatchEvent(new KeyboardEvent(type, { ...init, ...more }));
    // Frameworks draw in a microtask, which a real event would have run by now.
    await Promise.resolve();
    return goesOn;
  };
  const writes =
    (key === 'Enter' || [...key].length === 1) && !given.ctrlKey && !given.metaKey && !given.altKey;
  const charCode = key === 'Enter' ? keyCode : key.charCodeAt(0);
  if (
    (await send('keydown')) &&
    (!writes || (await send('keypress', { charCode, keyCode: charCode, which: charCode })))
  )
    await actOn(focused(), given, writes);
  await send('keyup');
}

/** A sign's character code is another key's code: "." would be Delete, and "(" an arrow. */
function keyCodeOf(key: string): number {
  if (/^F\d+$/.test(key)) return 111 + Number(key.slice(1));
  return /^[a-z\d]$/i.test(key) ? key.toUpperCase().charCodeAt(0) : 0;
}

/** The browser's own editing, so that `maxlength`, undo and each framework's listeners all see a real input. */
export function edit(command: string, inputType: string, data?: string): void {
  const before = new InputEvent('beforeinput', {
    inputType,
    data,
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  noteEdit(focused());
  if (focused().dispatchEvent(before)) document.execCommand(command, false, data);
}

export function announceChange(field: Element): void {
  for (const type of ['input', 'change'])
    field.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
}

async function actOn(
  element: HTMLElement,
  { key, shiftKey, ctrlKey, metaKey, altKey }: Key,
  writes: boolean,
): Promise<void> {
  const editable = element.matches(':read-write');
  const step = STEPS[key];
  if (key === 'Tab') moveFocus(shiftKey ? -1 : 1);
  else if (key === 'Escape') dismiss();
  else if (key === 'F5' || (key.toLowerCase() === 'r' && (ctrlKey || metaKey))) history.go(0);
  else if (altKey && step && /Left|Right/.test(key)) history.go(step);
  else if (key === 'Enter' && element.matches(`${BUTTONS}, a[href]`)) element.click();
  else if (key === ' ' && element.matches(`${BUTTONS}, [type=checkbox], [type=radio]`)) element.click();
  else if (key === 'Enter' && element instanceof HTMLInputElement) await submitFrom(element);
  else if (step) stepThrough(element, step, /Left|Right/.test(key));
  else if (!editable)
    scrollBy({
      top: { PageDown: innerHeight, PageUp: -innerHeight, End: 1e9, Home: -1e9 }[key] ?? 0,
      behavior: 'instant',
    });
  else if (key === 'Enter' && element.isContentEditable && !shiftKey)
    edit('insertParagraph', 'insertParagraph');
  else if (key === 'Enter') edit('insertLineBreak', 'insertLineBreak');
  else if (key === 'Backspace') edit('delete', 'deleteContentBackward');
  else if (key === 'Delete') edit('forwardDelete', 'deleteContentForward');
  else if (key === 'Home' || key === 'End')
    getSelection()?.modify(
      shiftKey ? 'extend' : 'move',
      key === 'End' ? 'forward' : 'backward',
      'lineboundary',
    );
  else if (writes) edit('insertText', 'insertText', key);
  else if (ctrlKey || metaKey) document.execCommand({ a: 'selectAll', z: 'undo' }[key.toLowerCase()] ?? '');
}

function dismiss(): void {
  const popover = [...document.querySelectorAll<HTMLElement>(':popover-open:not([popover=manual])')].at(-1);
  const dialog = [...document.querySelectorAll<HTMLDialogElement>('dialog:modal')].at(-1);
  if (popover) popover.hidePopover();
  else if (dialog?.dispatchEvent(new Event('cancel', { cancelable: true }))) dialog.close();
}

/** HTML's implicit submission. */
async function submitFrom(input: HTMLInputElement): Promise<void> {
  commit(input);
  await Promise.resolve();
  const fields = [...(input.form?.elements ?? [])] as HTMLInputElement[];
  const submitter = fields.find(({ type }) => type === 'submit');
  if (submitter) submitter.click();
  else if (fields.filter((field) => field.matches('input:read-write')).length <= 1)
    input.form?.requestSubmit();
}

function stepThrough(element: HTMLElement, step: 1 | -1, sideways: boolean): void {
  if (element instanceof HTMLSelectElement) {
    const next = element.options[element.selectedIndex + step];
    if (!next) return;
    next.selected = true;
    announceChange(element);
  } else if (element instanceof HTMLInputElement && element.type === 'radio') {
    const group = [...document.getElementsByName(element.name)].filter((one) => one.matches(':enabled'));
    const next = group.at((group.indexOf(element) + step) % group.length);
    next?.focus();
    next?.click();
  } else if (
    element instanceof HTMLInputElement &&
    (element.type === 'range' || (element.type === 'number' && !sideways))
  ) {
    element.stepUp(sideways ? step : -step);
    announceChange(element);
  } else if (element.matches(':read-write')) {
    getSelection()?.modify('move', step > 0 ? 'forward' : 'backward', sideways ? 'character' : 'line');
  }
}
