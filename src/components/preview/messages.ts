import type { PickedElement } from '../../../runtime/preview/pick-element';
import type { ConsoleEntry } from '../../../runtime/preview/tab';
import { revealed } from '../kit/inert';

// A page wrote most of these words. So they go into the message box, where the user reads them before sending.

const OUTPUT_TAIL = 600;

/** One line in quotes, in which no `@path` attaches a file. */
const quoted = (text: string): string => JSON.stringify(revealed(text)).replace(/(?<![\w@])@/g, '\\u0040');

export function aboutError({ text, source }: ConsoleEntry, path: string): string {
  return `Fix this error on the page ${path}${source ? `, from ${quoted(source)}` : ''}: ${quoted(text)}`;
}

export function aboutElement({ tag, text, selector, source }: PickedElement, path: string): string {
  const place = source ? `from ${source}` : `at ${quoted(selector)}`;
  return `On the page ${path}, the <${tag}> ${text ? `${quoted(text)} ` : ''}${place}: `;
}

export function aboutFailedStart(command: string, output: string): string {
  return `\`${command}\` left no server running. Find out why, and fix it. It ended with: ${quoted(output.slice(-OUTPUT_TAIL))}`;
}
