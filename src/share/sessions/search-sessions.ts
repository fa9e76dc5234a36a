import type { Entry } from '../../harness/log/entry';
import type { SessionRecord, Store } from '../../store/store';
import { yieldToEventLoop } from '../../../common/pace';

export interface Match {
  record: SessionRecord;
  /** Where the words were found, if the title and the project alone do not have them. */
  excerpt?: string;
}

/** Finds sessions that have every word of a query in their title, their project or what was said. */
export function sessionSearch(store: Store): (records: SessionRecord[], query: string) => Promise<Match[]> {
  const read = new Map<string, { count: number; said: string }>();

  async function saidIn({ id, entryCount }: SessionRecord): Promise<string> {
    const { count, said } = read.get(id) ?? { count: 0, said: '' };
    if (count >= entryCount) return said;
    const entries = await store.readEntries(id, count);
    const all = [said, ...entries.flatMap(wordsOf)].join(' ').replace(/\s+/g, ' ');
    read.set(id, { count: count + entries.length, said: all });
    return all;
  }

  return async (records, query) => {
    const patterns = (query.match(/\S+/g) ?? []).map(
      (word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'iu'),
    );
    const matches: Match[] = [];
    for (const record of records) {
      const wanted = patterns.filter((pattern) => !pattern.test(`${record.title} ${record.project}`));
      const said = wanted.length > 0 ? await saidIn(record) : '';
      const places = wanted.map((pattern) => said.search(pattern));
      if (!places.includes(-1)) matches.push({ record, excerpt: excerptAt(said, places[0]) });
      await yieldToEventLoop();
    }
    return matches;
  };
}

function wordsOf(entry: Entry): string[] {
  return entry.type === 'user' || (entry.type === 'assistant' && entry.purpose === 'step')
    ? [entry.text]
    : [];
}

function excerptAt(said: string, place: number | undefined): string | undefined {
  if (place === undefined) return undefined;
  const start = said.indexOf(' ', Math.max(0, place - 24)) + 1;
  return `…${said.slice(start > 0 && start <= place ? start : place, place + 160)}`;
}
