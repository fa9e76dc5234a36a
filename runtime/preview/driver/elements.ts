import { computeAccessibleName, getRole } from 'dom-accessibility-api';
import { shortened } from '../../../common/words';
import { refOf } from './refs';

const CONTROL_ROLES =
  /^(button|link|(text|search|combo|check)box|radio|switch|slider|spinbutton|tab|option|treeitem|menuitem\w*)$/;
const STATES = ['checked', 'pressed', 'selected', 'expanded', 'invalid'];
const MAX_NAME_CHARS = 200;
const MAX_OPTIONS = 12;

export const tidy = (text: string): string => text.replace(/\s+/g, ' ').trim();
export const quoted = (text: string): string => JSON.stringify(shortened(text, MAX_NAME_CHARS));

/** As they are drawn: through shadow roots and slots. */
export function childrenOf(element: Element): Node[] {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (slotted.length > 0) return slotted;
  const children = [...(element.shadowRoot ?? element).childNodes];
  const closed = element instanceof HTMLDetailsElement && !element.open;
  return closed ? children.filter(({ nodeName }) => nodeName === 'SUMMARY') : children;
}

export function* ancestry(start: Element): Generator<Element> {
  for (let node: Node | null = start; node;) {
    if (node instanceof Element) yield node;
    node = node instanceof ShadowRoot ? node.host : ((node as Element).assignedSlot ?? node.parentNode);
  }
}

/** Whether it hides all that it holds, too. */
export function hidesItself(element: Element, style = getComputedStyle(element)): boolean {
  if (style.display === 'contents') return false;
  if (!element.checkVisibility()) return true;
  // How a closed menu or panel is kept ready for its animation.
  if (style.opacity === '0' && style.pointerEvents === 'none') return true;
  if (style.overflow === 'visible' || element === document.body || element === document.documentElement)
    return false;
  const { width, height } = element.getBoundingClientRect();
  return width === 0 || height === 0;
}

export const isVisible = (element: Element): boolean =>
  getComputedStyle(element).visibility === 'visible' &&
  ![...ancestry(element)].some((one) => hidesItself(one));

export const isDisabled = (element: Element): boolean =>
  [...ancestry(element)].some((one) => one.matches(':disabled:not(fieldset), [aria-disabled=true]'));

export function roleOf(element: Element): string {
  if (element.hasAttribute('role')) return getRole(element) ?? '';
  if (element instanceof HTMLSelectElement) return 'combobox';
  if (element.matches('[contenteditable]:read-write, input[type=password]')) return 'textbox';
  if (element.localName === 'summary') return 'button';
  if (element.localName === 'option') return '';
  return getRole(element) ?? (element instanceof HTMLInputElement ? element.type : '');
}

export const isControl = (element: Element): boolean =>
  element instanceof HTMLInputElement || CONTROL_ROLES.test(roleOf(element));

export function nameOf(element: Element): string {
  const name = computeAccessibleName(element, { computedStyleSupportsPseudoElements: true });
  return tidy(name || element.getAttribute('placeholder') || '');
}

export const textIn = (element: Element): string =>
  tidy(element instanceof HTMLElement ? element.innerText : element.textContent);

/** Such as `button "Add" [e3]`. */
export function label(element: Element): string {
  const name = nameOf(element) || (isControl(element) ? '' : shortened(textIn(element), 60));
  const kind = roleOf(element) || element.localName + (element.id && `#${element.id}`);
  return [kind, name && quoted(name), `[${refOf(element)}]`].filter(Boolean).join(' ');
}

export const clickable = (element: Element): string => `clickable [${refOf(element)}]`;

/** A control's label, with its value and its state. */
export function describe(element: Element): string {
  const has = (state: string): boolean => /^(?!false$)./.test(element.getAttribute(`aria-${state}`) ?? '');
  const states = new Set(STATES.filter(has));
  if (element.matches(':checked')) states.add('checked');
  if (element.matches('details[open] > summary')) states.add('expanded');
  if (isDisabled(element)) states.add('disabled');
  return [label(element), valueOf(element), ...states].filter(Boolean).join(' ');
}

export function optionList({ options }: HTMLSelectElement): string {
  const labels = [...options].filter(({ hidden }) => !hidden).map((option) => quoted(option.label));
  const more = labels.length > MAX_OPTIONS ? [`and ${labels.length - MAX_OPTIONS} more`] : [];
  return [...labels.slice(0, MAX_OPTIONS), ...more].join(', ');
}

function valueOf(element: Element): string {
  if (element instanceof HTMLSelectElement) {
    const chosen = [...element.selectedOptions].map((option) => quoted(option.label));
    return `= ${chosen.join(', ') || '""'} of ${optionList(element)}`;
  }
  if (element.matches('input:is([type=checkbox], [type=radio], [type=submit], [type=button], [type=reset])'))
    return '';
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  const holdsText = /^(text|combo)box$/.test(roleOf(element));
  const value = isField ? element.value : holdsText ? textIn(element) : element.ariaValueNow;
  return value ? `= ${quoted(element.matches('[type=password]') ? '•'.repeat(value.length) : value)}` : '';
}
