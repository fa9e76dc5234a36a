import { refIn } from '../actions';
import {
  ancestry,
  childrenOf,
  isControl,
  isDisabled,
  isVisible,
  label,
  nameOf,
  quoted,
  roleOf,
  textIn,
  tidy,
} from './elements';
import { byRef } from './refs';
import { readingsOf, type Wanted } from './wording';

const MAX_CANDIDATES = 8;
const NAMING = ['placeholder', 'aria-label', 'alt', 'title'];
const IF_ON_HOVER = 'If it shows under the pointer, first click what holds it with the text "hover".';
/** Where in an element's box a click is tried, in turn. */
const SPOTS = [
  [0.5, 0.5],
  [0.2, 0.2],
  [0.8, 0.8],
] as const;

export function refuse(what: string, advice = ''): never {
  throw new Error(`${what}, so nothing was done.${advice && `\n${advice}`}`);
}

export function* everyElement(root: Element): Generator<Element> {
  yield root;
  for (const child of childrenOf(root)) if (child instanceof Element) yield* everyElement(child);
}

/** The one element that a target means. Among several, those that `suits` the action come first. */
export function find(target: string, suits: (element: Element) => boolean = () => true): Element {
  const ref = refIn(target);
  if (ref) {
    const element = byRef(ref);
    return element?.isConnected
      ? element
      : refuse(`${ref} is not on the page`, 'Use read to get the present refs.');
  }

  const all = [document.documentElement, ...everyElement(document.body)];
  const readings = readingsOf(target.trim());
  let hidden: Element | undefined;
  for (const matches of matchesOf(readings, all)) {
    const visible = [...new Set(matches)].filter((element) => isVisible(faceOf(element)));
    const [first, ...others] = [suits, isReachable].reduce(preferring, visible);
    if (first && others.length === 0) return first;
    if (first)
      refuse(
        `${quoted(target)} matches ${others.length + 1} elements`,
        `Give one's ref:\n${listOf([first, ...others])}`,
      );
    hidden ??= matches[0];
  }
  if (hidden) refuse(`${quoted(target)} is hidden`, IF_ON_HOVER);
  // Only suggested: "Delete" must not press "Delete all".
  const { name, holding } = readings.at(-1) ?? {};
  const part = plain(name ?? holding ?? '') || target;
  const near = all.filter((one) => isControl(one) && plain(nameOf(one)).includes(part) && isVisible(one));
  refuse(
    `Nothing on the page matches ${quoted(target)}`,
    near.length > 0 ? `These come close:\n${listOf(near)}` : 'Use read to see the page.',
  );
}

/** Without its case, or the colon and star that end a label. */
const plain = (text: string): string =>
  tidy(text)
    .toLowerCase()
    .replace(/(?<=[^\s:*])[\s:*]+$/, '');

/** What each way of looking finds, the strictest first. */
function* matchesOf(readings: Wanted[], all: Element[]): Generator<Element[]> {
  for (const { role, name, selector, holding = '' } of readings) {
    const same = (text: string | null): boolean => !!name && !!text && plain(text) === plain(name);
    const named = all.filter((element) => name && (role ? roleOf(element) === role : isControl(element)));
    yield named.filter((element) => nameOf(element) === name);
    yield named.filter((element) => same(nameOf(element)));
    const selected = bySelector(selector, all).filter((element) =>
      element.textContent.toLowerCase().includes(holding.toLowerCase()),
    );
    yield holding ? innermost(selected) : selected;
    yield all.filter((element) => NAMING.some((attribute) => same(element.getAttribute(attribute))));
    yield innermost(all.filter((element) => same(element.textContent))).map(
      (element) => element.closest('label')?.control ?? element,
    );
  }
}

const innermost = (elements: Element[]): Element[] =>
  elements.filter((element) => !elements.some((other) => other !== element && element.contains(other)));

function preferring(elements: Element[], test: (element: Element) => boolean): Element[] {
  return elements.some(test) ? elements.filter(test) : elements;
}

/** While a modal dialog is open, "Save" means the one in it. */
function isReachable(element: Element): boolean {
  return [...ancestry(element)].some((one) => one.matches('dialog:modal, [aria-modal=true]'));
}

function bySelector(selector: string | undefined, all: Element[]): Element[] {
  try {
    return selector ? all.filter((element) => element.matches(selector)) : [];
  } catch {
    return [];
  }
}

/** Each with the text around it, which is what tells one "Delete" from another. */
function listOf(elements: Element[]): string {
  const lines = elements.slice(0, MAX_CANDIDATES).map((element) => {
    const around = [...ancestry(element)].map(textIn).find((text) => text && text !== textIn(element));
    return around ? `${label(element)} in ${quoted(around.slice(0, 60))}` : label(element);
  });
  const more = elements.length - lines.length;
  return [...lines, ...(more > 0 ? [`and ${more} more`] : [])].join('\n');
}

/** What the user aims at: the element, or the label of a checkbox that is hidden behind a styled one. */
function faceOf(element: Element): Element {
  const { width, height } = element.getBoundingClientRect();
  const usable = isVisible(element) && width > 1 && height > 1;
  const isToggle = element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type);
  return (!usable && isToggle && element.labels?.[0]) || element;
}

export interface Spot {
  /** What a pointer there lands on. */
  hit: Element;
  clientX: number;
  clientY: number;
}

/** Scrolls to the element, and finds where a pointer can reach it. Refuses whatever a user could not act on. */
export function reach(element: Element): Spot {
  const face = faceOf(element);
  if (!isVisible(face)) refuse(`${label(element)} is hidden`, IF_ON_HOVER);
  if (isDisabled(element)) refuse(`${label(element)} is disabled`);
  const lands = ({ hit }: Spot): boolean =>
    [...ancestry(hit)].some(
      (one) => one === face || (one instanceof HTMLLabelElement && one.control === element),
    );

  let spots: Spot[] = [];
  // In the middle, it is clear of a sticky header.
  for (const block of ['nearest', 'center'] as const) {
    face.scrollIntoView({ block, inline: block, behavior: 'instant' });
    spots = spotsOn(face);
    const spot = spots.find(lands);
    if (spot) return spot;
  }
  if (getComputedStyle(face).pointerEvents === 'none') refuse(`${label(element)} has pointer-events: none`);
  const cover = document.querySelector('dialog:modal') ?? spots[0]?.hit;
  if (!cover) refuse(`${label(element)} has no size, or lies outside the page`);
  const inert = face.closest('[inert]');
  refuse(inert ? `${label(element)} is inert` : `${label(element)} is covered by ${label(cover)}`);
}

function spotsOn(element: Element): Spot[] {
  const within = (from: number, to: number, limit: number, share: number): number =>
    Math.max(from, 0) * (1 - share) + Math.min(to, limit) * share;
  return [...element.getClientRects()]
    .filter(({ width, height }) => width > 0 && height > 0)
    .flatMap(({ left, right, top, bottom }) =>
      SPOTS.flatMap(([across, down]) => {
        const [clientX, clientY] = [
          within(left, right, innerWidth, across),
          within(top, bottom, innerHeight, down),
        ];
        const hit = elementAt(clientX, clientY);
        return hit ? [{ hit, clientX, clientY }] : [];
      }),
    );
}

export function elementAt(x: number, y: number, root: DocumentOrShadowRoot = document): Element | null {
  const found = root.elementFromPoint(x, y);
  return found?.shadowRoot && found.shadowRoot !== root
    ? (elementAt(x, y, found.shadowRoot) ?? found)
    : found;
}
