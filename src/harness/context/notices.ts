import { listOf } from '../../../common/words';
import type { Draft, EntryOf, History } from '../log/entry';
import { allOf, isStep, since } from '../log/tree';

/** A reply that was cut short, is empty or holds a call that nobody could read is no answer. */
export function unfinishedNotice(reply: EntryOf<'assistant'>): Draft<'notice'> | undefined {
  const notice = (text: string): Draft<'notice'> => ({ type: 'notice', source: 'cut-off', text });
  if (reply.finish === 'runaway') {
    return notice(
      'Your reply was cut off because it went on without getting anywhere. Take the next step now.',
    );
  }
  if (reply.finish === 'malformed') {
    const problem = reply.problem ? ` The server said: ${reply.problem}` : '';
    const text = `Your tool call could not be read, so nothing was run. Call the tool again in the proper format, with valid JSON as its arguments.${problem}`;
    return { ...notice(text), source: 'malformed' };
  }
  if (reply.calls.length > 0) return undefined;
  if (reply.finish === 'length')
    return notice('Your reply was cut off at the token limit. Go on, more briefly.');
  if (reply.text.trim() === '')
    return notice('Your reply was empty. Take the next step, or give your answer.');
  return undefined;
}

/** Tells the model which files changed behind its back, as what it remembers of them is now wrong. */
export function editsNotice(history: History): Draft<'notice'> | undefined {
  const untold = since(
    history,
    (entry) =>
      (entry.type === 'request' && entry.purpose === 'step') ||
      (entry.type === 'notice' && entry.source === 'edits'),
  );
  const changes = allOf(untold, 'checkpoint')
    .flatMap(({ by, changes }) => (by === 'user' ? changes : []))
    .filter(({ record }) => record?.kind !== 'folder');
  if (changes.length === 0 || !history.some(isStep)) return undefined;

  const latest = new Map(changes.map(({ path, record }) => [path, record ? path : `${path} (deleted)`]));
  return {
    type: 'notice',
    source: 'edits',
    text: `These files were changed by the user, or by a process of theirs: ${listOf([...latest.values()])}. Keep their changes.`,
  };
}

/** Many servers refuse a request that ends with the model's own words. */
export function continueNotice(history: History): Draft<'notice'> | undefined {
  const last = history.findLast((entry) => isStep(entry) || entry.type === 'user' || entry.type === 'notice');
  if (last?.type !== 'assistant' || last.calls.length > 0) return undefined;
  return { type: 'notice', source: 'continue', text: 'The user asks you to continue.' };
}
