import {
  childrenOf,
  clickable,
  describe,
  hidesItself,
  isControl,
  isVisible,
  nameOf,
  quoted,
  roleOf,
  textIn,
  tidy,
} from './elements';

/** These get a line of their own, and what they hold is indented. Other containers cost tokens and say nothing. */
const GROUPS = /^((alert)?dialog|alert|navigation|table|grid|menu|listbox|tablist|tree|(radio)?group)$/;
/** Nothing in these can be read as text. */
const OPAQUE = 'canvas, video, audio, iframe, progress, meter';
/** The parts of a list item or a row share a line, while they fit in this. */
const MAX_JOINED_CHARS = 200;
const MAX_LINES = 5_000;

/** Text, as a browser flows it: an inline part continues the line, and a block ends it. */
class Lines {
  readonly #done: string[] = [];
  #open: string;

  constructor(start = '') {
    this.#open = start;
  }

  get full(): boolean {
    return this.#done.length >= MAX_LINES;
  }

  write(text: string): void {
    this.#open += text;
  }

  add(...lines: string[]): void {
    this.#done.push(...[tidy(this.#open), ...lines].filter(Boolean));
    this.#open = '';
  }

  end(): string[] {
    this.add();
    return this.#done;
  }
}

/** What a user sees in `root`: its text as it stands, and each control with its role, name, ref and state. */
export function outlineOf(root: Element): string[] {
  const lines = new Lines();
  visit(root, lines, false);
  return lines.full
    ? [...lines.end(), '[The rest is left out. To see a part, read with a target.]']
    : lines.end();
}

function visit(element: Element, lines: Lines, inClickable: boolean): void {
  const style = getComputedStyle(element);
  if (lines.full || element.ariaHidden === 'true' || hidesItself(element, style)) return;
  if (element.localName === 'br') return lines.add();
  const shown = style.visibility === 'visible';
  const role = shown ? roleOf(element) : '';
  const block = !/^(inline|contents|ruby)/.test(style.display);
  const looksClickable =
    shown &&
    !element.matches('html, body, label') &&
    (style.cursor === 'pointer' || hasClickHandler(element));
  const mark = (): string => (looksClickable && !inClickable ? ` ${clickable(element)} ` : '');

  const writeChildren = (into: Lines): Lines => {
    for (const child of childrenOf(element)) {
      if (child instanceof Element)
        visit(child, into, inClickable || looksClickable || element.localName === 'label');
      else if (child instanceof Text && shown && !repeatsName(element)) writeText(child.data, style, into);
    }
    return into;
  };
  const inside = (): string[] => writeChildren(new Lines(mark())).end();

  if (block) lines.add();
  const whole = shown ? asOnePiece(element, role) : undefined;
  // A control has a line of its own, so that a change to it is told in few words. A link stays in its sentence.
  if (whole !== undefined && /^(link|img)$/.test(role)) lines.write(` ${whole} `);
  else if (whole !== undefined) lines.add(whole.trim());
  else if (role === 'heading') lines.add(heading(inside().join(' ')));
  else if (role === 'listitem') lines.add(...listItem(inside()));
  else if (role === 'row') lines.add(...row(inside()));
  else if (/^((grid)?cell|columnheader|rowheader)$/.test(role)) lines.add(inside().join(' ') || '""');
  else if (GROUPS.test(role) && element.localName !== 'details')
    lines.add(...group(role, nameOf(element), inside()));
  else {
    lines.write(mark() || (style.display.startsWith('inline-') ? ' ' : ''));
    writeChildren(lines);
  }
  if (block) lines.add();
}

/** React gives one to each element that has `onClick`, but also to its root. */
const hasClickHandler = (element: Element): boolean =>
  !!Reflect.get(element, 'onclick') && !Object.keys(element).some((key) => key.startsWith('_reactListening'));

/** A control or a picture, whose name stands for all that it holds. */
function asOnePiece(element: Element, role: string): string | undefined {
  if (isControl(element)) {
    const holdsMore = element.querySelector('a[href], button, input, [role=option], [role=treeitem]');
    return holdsMore
      ? [describe(element), ...[...element.children].flatMap(outlineOf)].join(' ')
      : describe(element);
  }
  // A styled checkbox is often a label, with the real one hidden.
  if (element instanceof HTMLLabelElement && element.control && !isVisible(element.control))
    return `${textIn(element)} ${describe(element.control)}`;
  if (element.matches(OPAQUE)) return [element.localName, Reflect.get(element, 'value')].join(' ');
  if (role !== 'img') return undefined;
  const name = nameOf(element);
  const broken = element instanceof HTMLImageElement && element.complete && element.naturalWidth === 0;
  return ['img', name && quoted(name), broken && 'broken'].filter(Boolean).join(' ');
}

/** A label's text is in its control's name already. */
function repeatsName(parent: Element): boolean {
  const control = parent.closest('label')?.control;
  return !!control && nameOf(control).includes(tidy(parent.textContent.replace(control.textContent, '')));
}

function writeText(text: string, { whiteSpace }: CSSStyleDeclaration, lines: Lines): void {
  const [first = '', ...rest] = whiteSpace.startsWith('pre') ? text.split('\n') : [text];
  lines.write(first);
  for (const line of rest) {
    lines.add();
    lines.write(line);
  }
}

const heading = (text: string): string =>
  /\[e\d+\]/.test(text) ? `heading ${text}` : text && `heading ${quoted(text)}`;
const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
const fits = (lines: string[]): boolean =>
  lines.join(' ').length <= MAX_JOINED_CHARS && !lines.some((line) => /^[ -] /.test(line));

function listItem(lines: string[]): string[] {
  const [first, ...rest] = fits(lines) ? [lines.join(' ')] : lines;
  return first ? [`- ${first}`, ...indented(rest)] : [];
}

const row = (cells: string[]): string[] => [cells.join(' | ')];

function group(role: string, name: string, lines: string[]): string[] {
  const head = name ? `${role} ${quoted(name)}:` : `${role}:`;
  if (lines.length === 0) return [];
  return lines.length === 1 ? [`${head} ${lines[0]}`] : [head, ...indented(lines)];
}
