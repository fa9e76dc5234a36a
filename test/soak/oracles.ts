import { historyFault } from '../support/endpoint';
import type { Witness } from './witness';

// These use none of the product's code: entries are raw rows of IndexedDB, and requests raw JSON.

interface Evidence {
  witness: Witness;
  /** The body of each request, as the endpoint got it. */
  requests: string[];
  /** Each entry that was seen in storage, as JSON, at any time. */
  everStored: Set<string>;
  entries: Record<string, never>[];
  files: Record<string, string>;
}

const marksIn = (text: unknown): string[] => String(text).match(/\b(task|reply|summary)-\d+/g) ?? [];
const commandsIn = (text: unknown): string[] => String(text).match(/\bcommand-\d+(?= ran \d)/g) ?? [];

export function entriesLost({ witness, requests, everStored, entries, files }: Evidence): string[] {
  const ofType = (...types: string[]) => entries.filter(({ type }) => types.includes(type));
  const done = ofType('result').flatMap(({ status, text }) => (status === 'ok' ? commandsIn(text) : []));
  const stored = new Set([...ofType('user', 'assistant').flatMap(({ text }) => marksIn(text)), ...done]);
  // A command that was killed may have printed its mark, which is then sent like any other.
  const sendable = new Set([...stored, ...ofType('result').flatMap(({ text }) => commandsIn(text))]);
  const calls = ofType('assistant').flatMap(({ calls }) => calls as { id: string; arguments: string }[]);
  const called = new Set(calls.map((call) => /command-\d+/.exec(call.arguments)?.[0]));
  const answered = new Set<string>(ofType('result').map(({ callId }) => callId));
  const rows = new Set(entries.map((entry) => JSON.stringify(entry)));
  const ran = new Set(files['ran.txt'].split('\n').map((n) => `command-${n}`));

  const absent = (items: Iterable<string>, from: Set<unknown>, why: string) =>
    [...new Set(items)].filter((item) => !from.has(item)).map((item) => `${item.slice(0, 200)}: ${why}`);
  return [
    ...absent(witness.shown, stored, 'shown, and not stored'),
    ...absent(owedBy(requests), sendable, 'sent to the endpoint, and not stored'),
    ...absent(witness.runs.keys(), called, 'it ran, and its call is not stored'),
    ...absent(everStored, rows, 'stored once, and not now'),
    ...absent(done, ran, 'stored as done, and its change to ran.txt is gone'),
    ...absent(
      calls.map(({ id }) => id),
      answered,
      'a call with no result',
    ),
    ...entries.flatMap(({ id, parent }, index) =>
      parent === (entries[index - 1]?.id ?? null) ? [] : `${id}: the entry before it is gone`,
    ),
  ];
}

/**
 * The marks that were sent to the endpoint and must be stored. The newest entries may still be being written
 * while a request is on its way, so a request counts once a later one holds the result of a call that followed it.
 */
function owedBy(requests: string[]): string[] {
  return requests.flatMap((request) => {
    const { messages } = JSON.parse(request);
    const lastCall = messages.findLastIndex(({ tool_calls: calls }) => calls);
    const ranOk = messages.slice(lastCall).some(({ content }) => commandsIn(content).length > 0);
    const owed = ranOk ? messages.slice(0, lastCall + 1) : [];
    const marks = owed.flatMap(({ role, content }) =>
      role === 'tool' ? commandsIn(content) : marksIn(content),
    );
    // A summary stands first, though it may have been written after that call. Its number tells.
    const numberOf = (mark: string) => Number(mark.split('-')[1]);
    return marks.filter(
      (mark) => !mark.startsWith('summary') || numberOf(mark) < numberOf(messages[lastCall].content),
    );
  });
}

export function commandsRepeated({ witness, entries, files }: Evidence): string[] {
  const printed = entries.flatMap(({ type, text }) => (type === 'result' ? commandsIn(text) : []));
  const unheard = printed.filter((mark) => !witness.runs.has(mark));
  // A crash may take the last word of a command with it. Any more, and the witness is not listening.
  if (unheard.length > printed.length / 100) throw new Error(`The witness did not hear ${unheard}.`);
  const lines = files['ran.txt'].trim().split('\n');
  const twiceInFile = lines.filter((line, index) => lines.indexOf(line) < index).map((n) => `command-${n}`);
  const twiceHeard = [...witness.runs].flatMap(([mark, numbers]) => (numbers.size > 1 ? [mark] : []));
  return [...new Set([...twiceHeard, ...twiceInFile])];
}

export function malformedRequests({ requests }: Evidence): string[] {
  return requests.flatMap((request, index) => {
    const fault = requestFault(request);
    return fault ? [`request ${index + 1}: ${fault}`] : [];
  });
}

/** The endpoint's own rules, and those that providers have for names, arguments and encoding. */
function requestFault(request: string): string | undefined {
  let hasHalf = false;
  const body = JSON.parse(request, (_, value) => {
    hasHalf ||= typeof value === 'string' && !value.isWellFormed();
    return value;
  });
  if (hasHalf) return 'it holds half of a surrogate pair';
  const fault = historyFault(body);
  if (fault) return fault;
  for (const { id, function: called } of body.messages.flatMap((message) => message.tool_calls ?? [])) {
    if (!/^[\w-]{1,40}$/.test(id)) return `a call has the id ${JSON.stringify(id)}`;
    if (!/^[\w-]{1,64}$/.test(called.name)) return `a call has the name ${JSON.stringify(called.name)}`;
    if (!called.arguments.trimStart().startsWith('{')) return 'the arguments of a call are not an object';
  }
  return undefined;
}
