import { diffArrays } from 'diff';
import type { PageReport } from '../../../runtime/preview/actions';

const MAX_ERRORS = 10;
const MAX_LOGS = 10;
/** What dev tools say on every load. */
const CHATTER = /^(\[vite\] (connect|hot updated)|Download the React DevTools)/;
/** Past this, comparing takes long, and the whole outline is as short. */
const MAX_CHANGED_LINES = 1_000;

/** What the model reads. `whole` asks for the outline, where otherwise only what changed in it is given. */
export function reportText(report: PageReport, whole: boolean): string {
  const { done, failure, reloaded, pending, messages } = report;
  const errors = messages.filter(({ level }) => level === 'error');
  const logs = messages.filter(({ level, text }) => level !== 'error' && !CHATTER.test(text));
  return [
    done,
    failure,
    reloaded && 'Files had changed, so the page was first loaded again.',
    ...pageLines(report, whole),
    ...section('Errors:', errors.slice(0, MAX_ERRORS).map(messageLine), errors.length),
    ...section('Console:', logs.slice(-MAX_LOGS).map(messageLine), logs.length),
    ...section('Still waiting for:', pending.slice(0, MAX_ERRORS), pending.length),
  ]
    .filter(Boolean)
    .join('\n');
}

function pageLines({ address, title, outline, before, moved }: PageReport, whole: boolean): string[] {
  if (!outline) return [];
  const head = `Page: ${address}${title && ` ${JSON.stringify(title)}`}`;
  const all = [head, ...(outline.length > 0 ? outline : ['The page is blank.'])];
  const changes = whole || !before ? undefined : changesOf(before, outline);
  if (!changes || outline.length === 0 || changes.join().length > all.join().length) return all;
  if (changes.length === 0) return [moved ? head : 'Nothing on the page changed.'];
  return [...(moved ? [head] : []), 'Changes:', ...changes];
}

function changesOf(before: string[], after: string[]): string[] | undefined {
  return diffArrays(before, after, { maxEditLength: MAX_CHANGED_LINES })?.flatMap(
    ({ added, removed, value }) =>
      added || removed ? value.map((line) => `${added ? '+' : '-'} ${line}`) : [],
  );
}

function messageLine({ level, text, source, count }: PageReport['messages'][number]): string {
  const [first, ...rest] = text.split('\n');
  const notes = [source && `(${source})`, count > 1 && `×${count}`];
  const head = [level === 'warn' && 'Warning:', first, ...notes].filter(Boolean).join(' ');
  return [head, ...rest.filter((line) => line.trim())].join('\n  ');
}

function section(title: string, lines: string[], total: number): string[] {
  return total === 0
    ? []
    : [title, ...lines, ...(total > lines.length ? [`[${total - lines.length} more left out.]`] : [])];
}
