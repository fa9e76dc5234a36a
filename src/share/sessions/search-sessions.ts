import type { Entry } from '../../harness/log/entry';
import { historyOf, isStep } from '../../harness/log/tree';
import type { SessionRecord, Store } from '../../store/store';
import { yieldToEventLoop } from '../../../common/pace';

export interface Hit {
  /** The id of the message that has the words. */
  entry: string;
  excerpt: string;
  inOtherBranch: boolean;
}

export interface Match {
  record: SessionRecord;
  /** Where the words were found, if the title and the project alone do not have them. */
  hit?: Hit;
}

/** What a search keeps of an entry. */
type Line = Pick<Entry, 'id' | 'parent'> & { said: string };

/** Finds sessions that have every word of a query in their title, their project or what was said. */
export function sessionSearch(store: Store): (records: SessionRecord[], query: string) => Promise<Match[]> {
  const read = new Map<string, Line[]>();

  async function linesOf({ id, entryCount }: SessionRecord): Promise<Line[]> {
    const known = read.get(id) ?? [];
    if (known.length >= entryCount) return known;
    const all = known.concat((await store.readEntries(id, known.length)).map(lineOf));
    read.set(id, all);
    return all;
  }

  return async (records, query) => {
    const patterns = (query.match(/\S+/g) ?? []).map(
      (word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'iu'),
    );
    const matches: Match[] = [];
    for (const record of records) {
      const wanted = patterns.filter((pattern) => !pattern.test(`${record.title} ${record.project}`));
      const hit = wanted.length > 0 ? bestHit(await linesOf(record), wanted) : undefined;
      if (hit || wanted.length === 0) matches.push({ record, hit });
      await yieldToEventLoop();
    }
    return matches;
  };
}

function lineOf(entry: Entry): Line {
  const said = entry.type === 'user' || isStep(entry) ? entry.text.replace(/\s+/g, ' ') : '';
  return { id: entry.id, parent: entry.parent, said };
}

/** The message with the most of the words. Among equals, one on the present branch. */
function bestHit(lines: Line[], patterns: RegExp[]): Hit | undefined {
  if (!patterns.every((pattern) => lines.some(({ said }) => pattern.test(said)))) return undefined;
  const present = new Set(historyOf(lines));
  const scoreOf = (line: Line): number =>
    2 * patterns.filter((pattern) => pattern.test(line.said)).length + Number(present.has(line));
  const scores = lines.map(scoreOf);
  const best = lines[scores.indexOf(scores.reduce((most, score) => Math.max(most, score)))];
  if (!best) return undefined;
  const place = patterns.map((pattern) => best.said.search(pattern)).find((index) => index >= 0) ?? 0;
  return { entry: best.id, excerpt: excerptAt(best.said, place), inOtherBranch: !present.has(best) };
}

function excerptAt(said: string, place: number): string {
  if (place <= 24) return said.slice(0, place + 160);
  const start = said.indexOf(' ', place - 24) + 1;
  return `…${said.slice(start > 0 && start <= place ? start : place, place + 160)}`;
}
