import { expect, test } from 'vitest';
import { commandsRepeated, entriesLost, malformedRequests } from '../../soak/oracles';
import { Witness } from '../../soak/witness';

/** What a run of one command leaves when nothing goes wrong. */
function soundRun() {
  const call = { name: 'bash', arguments: '{"command":"echo command-1 ran $RANDOM"}' };
  const entries = [
    { id: 'a', parent: null, type: 'user', text: 'Do task-1.' },
    { id: 'b', parent: 'a', type: 'assistant', text: 'reply-1', calls: [{ id: 'call_1', ...call }] },
    { id: 'c', parent: 'b', type: 'result', callId: 'call_1', status: 'ok', text: 'command-1 ran 42' },
  ];
  const messages = [
    { role: 'user', content: 'Do task-1.' },
    { role: 'assistant', content: 'reply-1', tool_calls: [{ id: 'call_1', function: call }] },
    { role: 'tool', tool_call_id: 'call_1', content: 'command-1 ran 42' },
  ];
  const witness = new Witness();
  witness.shown.add('task-1').add('command-1');
  witness.runs.set('command-1', new Set(['42']));
  return {
    witness,
    entries,
    messages,
    everStored: new Set<string>(),
    files: { 'ran.txt': '0\n1\n' },
    get requests() {
      return [JSON.stringify({ model: 'test-model', messages })];
    },
  };
}

function foundAfter(oracle, spoil) {
  const run = soundRun();
  spoil(run);
  return oracle(run);
}

test('a sound run has three zeros', () => {
  expect([entriesLost, commandsRepeated, malformedRequests].flatMap((oracle) => oracle(soundRun()))).toEqual(
    [],
  );
});

test.each([
  ['task-2: shown, and not stored', (run) => run.witness.shown.add('task-2')],
  ['reply-1: sent to the endpoint, and not stored', (run) => (run.entries[1].text = '')],
  [
    'command-2: it ran, and its call is not stored',
    (run) => run.witness.runs.set('command-2', new Set(['7'])),
  ],
  ['{"id":"d"}: stored once, and not now', (run) => run.everStored.add('{"id":"d"}')],
  ['command-1: stored as done, and its change to ran.txt is gone', (run) => (run.files['ran.txt'] = '0\n')],
  ['call_1: a call with no result', (run) => (run.entries[2].callId = 'other')],
  ['c: the entry before it is gone', (run) => (run.entries[2].parent = 'gone')],
])('a lost entry is found: %s', (finding, spoil) => {
  expect(foundAfter(entriesLost, spoil)).toEqual([finding]);
});

test.each([
  ['it printed two numbers', (run) => run.witness.runs.get('command-1').add('43')],
  ['it wrote to the file twice', (run) => (run.files['ran.txt'] += '1\n')],
])('a command is repeated when %s', (_, spoil) => {
  expect(foundAfter(commandsRepeated, spoil)).toEqual(['command-1']);
});

test('the output of a killed command is owed like any other', () => {
  const killed = (text) => (run) => {
    run.witness.shown.delete('command-1');
    Object.assign(run.entries[2], { status: 'error', text });
    run.messages.push({ ...run.messages[1] }, { role: 'tool', content: 'command-2 ran 7' });
  };
  expect(foundAfter(entriesLost, killed('command-1 ran 42'))).toEqual([]);
  expect(foundAfter(entriesLost, killed(''))).toEqual(['command-1: sent to the endpoint, and not stored']);
});

test('a summary is owed once a command has run after it', () => {
  const summarized = (mark) => (run) => run.messages.unshift({ role: 'user', content: mark });
  expect(foundAfter(entriesLost, summarized('summary-0'))).toEqual([
    'summary-0: sent to the endpoint, and not stored',
  ]);
  expect(foundAfter(entriesLost, summarized('summary-2'))).toEqual([]);
});

test('a witness that hears nothing cannot report a zero', () => {
  expect(() => foundAfter(commandsRepeated, (run) => run.witness.runs.clear())).toThrow(
    'did not hear command-1',
  );
});

test.each([
  ['a call without its result', ({ messages }) => messages.pop()],
  ['a result without a call', ({ messages }) => messages.splice(1, 1)],
  ['not JSON', ({ messages }) => (messages[1].tool_calls[0].function.arguments = '{"cut')],
  ['not an object', ({ messages }) => (messages[1].tool_calls[0].function.arguments = '[1]')],
  ['the name "a.b"', ({ messages }) => (messages[1].tool_calls[0].function.name = 'a.b')],
  ['the id "a b"', ({ messages }) => (messages[1].tool_calls[0].id = messages[2].tool_call_id = 'a b')],
  ['half of a surrogate pair', ({ messages }) => (messages[1].reasoning = '\ud83d')],
])('a request is malformed with %s', (words, spoil) => {
  expect(foundAfter(malformedRequests, spoil)).toEqual([expect.stringContaining(words)]);
});
