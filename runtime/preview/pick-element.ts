import * as z from 'zod';
import { unescaped } from '../../common/addresses';
import { readableText } from '../../common/encodings';
import { shortened } from '../../common/words';
import { WORKSPACE } from '../contract';
import type { Picked } from './protocol';
import type { Tab } from './tab';

export type PickedElement = Omit<Picked, 'stack'>;

type ReadFile = (path: string) => Promise<Uint8Array | undefined>;

const MAX_TEXT_CHARS = 60;
const oneLine = (text: string): string => shortened(text.trim().replace(/\s+/g, ' '), MAX_TEXT_CHARS);

const Answer = z.object({
  tag: z
    .string()
    .regex(/^[\w.:-]{1,64}$/)
    .catch('element'),
  text: z.string().transform(oneLine),
  selector: z.string().transform((selector) => shortened(selector, 500)),
  source: z.string().optional().catch(undefined),
  stack: z.string(),
});
/** A file and a line. The page can write anything there, and a place goes into a message unquoted. */
const PLACE = /^[\p{L}\p{N}_./[\]()+$-]{1,200}(:\d+)?$/u;

/**
 * Waits for the user to point at an element of the tab's page. Undefined if they give up, or the page goes.
 * With `readFile`, an element that no framework made is looked for in the page's own HTML file.
 */
export async function pickElement(tab: Tab, readFile?: ReadFile): Promise<PickedElement | undefined> {
  const answer = Answer.safeParse(await tab.page?.pick().catch(() => undefined)).data;
  if (!answer) return undefined;
  const { stack, ...element } = answer;
  const source =
    element.source?.replace(`${WORKSPACE}/`, '') ??
    (await tab.locate(stack)) ??
    (readFile && (await placeInFile(element, tab.state.path, readFile)));
  return { ...element, source: source && PLACE.test(source) ? source : undefined };
}

async function placeInFile(
  { selector, tag, text }: PickedElement,
  address: string,
  readFile: ReadFile,
): Promise<string | undefined> {
  const path = unescaped(address.replace(/[?#].*/s, '').replace(/\/$/, '/index.html')).slice(1);
  const bytes = await readFile(path);
  if (!bytes) return undefined;
  // The parser keeps no positions, so each tag is given its line. What it makes runs and loads nothing.
  const numbered = readableText(bytes)
    .split('\n')
    .map((line, index) => line.replace(/<[a-z][\w-]*/gi, `$& data-source-line=${index + 1} `));
  const page = new DOMParser().parseFromString(numbered.join('\n'), 'text/html');
  const found = CSS.supports(`selector(${selector})`) ? page.querySelector(selector) : null;
  const line = found?.getAttribute('data-source-line');
  // A script may have put another element in that position.
  const written = oneLine(found?.textContent ?? '');
  const isSame = found?.localName === tag && (found.id || !written || written === text);
  return isSame && line ? `${path}:${line}` : undefined;
}
