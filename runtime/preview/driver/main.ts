// Runs inside a page that an agent drives. The app sends it there at the first action.
import { gestureIn, type DriverApi, type Interaction } from '../actions';
import { label, optionList, quoted, tidy } from './elements';
import { focused, keepFocus, withFocus } from './focus';
import { announceChange, edit, parseKey, strike } from './keyboard';
import { outlineOf } from './outline';
import { clickAt, doubleClickAt, moveTo } from './pointer';
import { everyElement, find, reach, refuse, type Spot } from './targets';

/** Longer text goes in at once, as if pasted. */
const MAX_KEYSTROKES = 200;
/** These have a picker or a slider in place of a caret. */
const PICKED = /^(date|datetime-local|month|week|time|color|range)$/;
const USE_SELECT = 'Use select, with the option as text.';
const FORMATS: Record<string, string> = {
  date: 'Write it as 2025-01-31.',
  time: 'Write it as 13:45.',
  'datetime-local': 'Write it as 2025-01-31T13:45.',
  color: 'Write it as #ff8800.',
};

const GESTURES = {
  single: ['Clicked', clickAt],
  double: ['Double-clicked', doubleClickAt],
  right: ['Right-clicked', (spot: Spot) => clickAt(spot, { button: 2 })],
  hover: ['The pointer is on', moveTo],
} as const;

keepFocus();

export const outline: DriverApi['outline'] = (target) => ({
  title: document.title,
  lines: outlineOf(target ? find(target) : document.documentElement),
});

export const interact: DriverApi['interact'] = async ({ action, target = '', text = '' }) => {
  // The browser tells of a field that stops a form in a bubble, which is no part of the page.
  const invalid: string[] = [];
  const note = (event: Event): void => {
    const field = event.target as HTMLInputElement;
    invalid.push(`${label(field)} is not valid: ${field.validationMessage}`);
  };
  addEventListener('invalid', note, { capture: true });
  try {
    return [await withFocus(() => ACTIONS[action](target, text)), ...invalid].join('\n');
  } finally {
    removeEventListener('invalid', note, { capture: true });
  }
};

const isPicked = (element: Element): boolean =>
  element instanceof HTMLInputElement && PICKED.test(element.type);
const takesText = (element: Element): boolean => element.matches(':read-write') || isPicked(element);

/** The one field inside a component, such as a custom element or a code editor. */
function fieldIn(element: Element): HTMLElement | undefined {
  if (takesText(element)) return undefined;
  const fields = [...everyElement(element)].filter(
    (one) => takesText(one) && !one.parentElement?.isContentEditable,
  );
  return fields.length === 1 ? (fields[0] as HTMLElement) : undefined;
}

const ACTIONS: Record<Interaction['action'], (target: string, text: string) => Promise<string>> = {
  async click(target, text) {
    const element = find(target);
    const name = label(element);
    const [done, perform] = GESTURES[gestureIn(text) ?? 'single'];
    if (element.closest('select')) refuse(`${name} is a list of options`, USE_SELECT);
    if (element.matches('input[type=file]')) refuse(`${name} asks for a file, which cannot be given`);
    await perform(reach(element));
    return `${done} ${name}.`;
  },

  async type(target, text) {
    const aimedAt = target ? find(target, takesText) : focused();
    const element = (target && fieldIn(aimedAt)) || (aimedAt as HTMLElement);
    const name = label(element);
    reach(aimedAt);
    if (element instanceof HTMLSelectElement) refuse(`${name} is a list of options`, USE_SELECT);
    if (element === document.body && !takesText(element))
      refuse('No field has the focus', 'Give a target, or use press for a key.');
    if (!takesText(element) || element.matches('[readonly]'))
      refuse(`${name} ${element.matches('[readonly]') ? 'is read-only' : 'does not take text'}`);
    if (element instanceof HTMLInputElement && text && (isPicked(element) || element.type === 'number')) {
      const trial = Object.assign(element.cloneNode() as HTMLInputElement, { value: text.trim() });
      if (trial.value !== text.trim().toLowerCase() && trial.value !== text.trim())
        refuse(`${name} is of type ${element.type} and does not take ${quoted(text)}`, FORMATS[element.type]);
    }
    element.focus();
    if (isPicked(element)) {
      // Past React's own setter, which would take the value for one that it knows already.
      Reflect.set(HTMLInputElement.prototype, 'value', text.trim(), element);
      announceChange(element);
    } else await replaceText(element, text);
    return `Typed into ${name}.`;
  },

  async press(target, text) {
    // A model may give the key as the target.
    const key = parseKey(text || target);
    if (target && text) {
      const element = find(target) as HTMLElement;
      reach(element);
      element.focus();
      if (!focused().contains(element) && !element.contains(focused()))
        refuse(`${label(element)} cannot take the focus`);
    }
    const on = focused() === document.body ? '' : ` on ${label(focused())}`;
    await strike(key);
    return `Pressed ${text || target}${on}.`;
  },

  async select(target, text) {
    const element = find(target, (one) => one instanceof HTMLSelectElement);
    const name = label(element);
    reach(element);
    if (!(element instanceof HTMLSelectElement))
      refuse(`${name} is not a <select>`, 'Click it, and then click the option.');
    const options = [...element.options];
    const option =
      options.find((one) => one.label === tidy(text)) ??
      options.find((one) => one.value === text) ??
      options.find((one) => one.label.toLowerCase() === tidy(text).toLowerCase());
    if (!option) refuse(`${name} has no option ${quoted(text)}`, `It has ${optionList(element)}.`);
    if (option.matches(':disabled')) refuse(`The option ${quoted(option.label)} is disabled`);
    element.focus();
    option.selected = true;
    announceChange(element);
    return `Selected ${quoted(option.label)} in ${name}.`;
  },
};

async function replaceText(element: HTMLElement, text: string): Promise<void> {
  if (!element.contains(focused()) && !focused().isContentEditable)
    refuse(`${label(element)} does not keep the focus`);
  document.execCommand('selectAll');
  if (text === '') return strike({ key: 'Backspace' });
  // Half of a number, such as "-" or "1.", is no value, and a controlled field would wipe it.
  if (text.length > MAX_KEYSTROKES || element.matches('[type=number]'))
    return edit('insertText', 'insertText', text);
  for (const key of text.replaceAll('\r', '')) await strike({ key: key === '\n' ? 'Enter' : key });
}
