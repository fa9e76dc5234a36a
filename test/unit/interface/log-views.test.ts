import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { branchesOf, describeBranch } from '../../../src/components/branches/branches';
import { RowReader, unfinishedOf } from '../../../src/components/conversation/transcript';
import { settingChanges, subjectOf } from '../../../src/components/conversation/words';
import { curlOf } from '../../../src/components/inspector/curl';
import { differenceBetween, partsOf } from '../../../src/components/inspector/parts';
import { ceilingOf, labelOf, sizeOf, StepReader } from '../../../src/components/ribbon/steps';
import { follow } from '../../../src/components/session/follow';
import { Log } from '../../../src/harness/log/log';
import { DEFAULT_SETTINGS } from '../../../src/harness/settings';

const stepsOf = (history) => follow(StepReader)(history);
const transcriptOf = (history) => follow(RowReader)(history);

function started() {
  const log = new Log();
  const config = log.append({ type: 'config', settings: DEFAULT_SETTINGS });
  const user = log.append({ type: 'user', text: 'first' });
  return { log, config, user };
}

function step(log, calls = [], usage = { input: 200, output: 5 }) {
  const tokens = { system: 60, tools: 30, user: 10, assistant: 0, results: 0, summary: 0 };
  const request = log.append({ type: 'request', purpose: 'step', model: { name: 'm' }, tokens });
  log.append({
    type: 'assistant',
    request: request.id,
    purpose: 'step',
    text: 'ok',
    calls: calls.map((id) => ({ id })),
    usage,
  });
}

describe('the ribbon', () => {
  test('stacks a bar up to the server’s own count, and keeps an unchanged prompt the same size', () => {
    const { log } = started();
    step(log, [], { input: 999, output: 5, estimated: true });
    step(log);
    step(log, [], { input: 230, output: 5 });
    expect(stepsOf(log.history).map(sizeOf)).toMatchObject([
      { total: 100, counted: false },
      { total: 200, counted: true, byRole: { system: 120, tools: 60, user: 20 } },
      { total: 230, counted: true, byRole: { system: 120, tools: 60, user: 50 } },
    ]);
  });

  test('says so under a call that got no reply', () => {
    const { log } = started();
    step(log);
    expect([log.history.slice(0, -1), log.history].flatMap(stepsOf).map(labelOf)).toEqual([
      'no reply',
      'answer',
    ]);
  });

  test.each([
    ['stop', 'Done.', 'answer'],
    ['stop', ' ', 'empty reply'],
    ['malformed', '', 'malformed call'],
    ['length', 'I will', 'cut off'],
    ['runaway', 'again again', 'cut off'],
  ])('labels a reply that ended by %s with %j as "%s"', (finish, text, label) => {
    expect(labelOf({ request: { purpose: 'step' }, reply: { finish, text, calls: [] } })).toBe(label);
  });

  test('reaches to the window once that is near, and keeps small bars readable before', () => {
    expect([ceilingOf(1200, 128_000), ceilingOf(3000, 8000), ceilingOf(9000, 8000)]).toEqual([
      1400, 8000, 9000,
    ]);
  });
});

describe('the conversation', () => {
  test('puts each result with its own call, whatever order they finished in', () => {
    const { log } = started();
    step(log, ['a', 'b']);
    for (const callId of ['b', 'lost', 'a']) log.append({ type: 'result', callId, text: `from ${callId}` });
    const [, { calls }] = transcriptOf(log.history);
    expect(calls.map(({ result }) => result.text)).toEqual(['from a', 'from b']);
  });

  test.each([
    [{ content: 'x', path: 'a.js' }, 'a.js'],
    [{ a: 13, op: '*', b: 2 }, '13 * 2'],
    [{ tasks: ['a'] }, ''],
  ])('heads a call of %j with %j', (input, subject) => {
    expect(subjectOf({ arguments: JSON.stringify(input) })).toBe(subject);
  });

  test('reads the same entry by entry as all at once, through a rewind too, and changes nothing it has given', () => {
    const { log, user } = started();
    const histories = [];
    log.subscribe(() => void histories.push([...log.history]));
    step(log, ['a', 'b']);
    log.append({ type: 'plan', plan: 'p', steps: [] });
    log.append({ type: 'approval', callId: 'a' });
    log.append({ type: 'checkpoint', by: 'agent', changes: [{ path: 'x', record: null }] });
    log.append({ type: 'result', callId: 'a', text: 'done' });
    log.append({ type: 'plan', plan: 'p', steps: [{ title: 'More' }] });
    const present = [...log.history];
    log.rewind(user.id);
    for (let count = 0; count < 4; count++) step(log, ['a']);
    histories.push(present, present.slice(3), []);

    expect(transcriptOf(present)).toMatchObject([
      { kind: 'user' },
      { changed: ['x'], calls: [{ approval: {}, result: { text: 'done' } }, { id: 'b' }] },
      { entry: { steps: [{ title: 'More' }] } },
    ]);
    expect(histories.length).toBeGreaterThan(15);
    expect(histories.map(follow(RowReader))).toEqual(histories.map(transcriptOf));
  });

  test('keeps the rows that a new entry does not touch', () => {
    const { log } = started();
    const rowsOf = follow(RowReader);
    step(log, ['a']);
    step(log, ['b']);
    const before = rowsOf(log.history);
    log.append({ type: 'result', callId: 'b' });
    expect(rowsOf(log.history).map((row, index) => row === before[index])).toEqual([true, true, false]);
  });

  test('marks a going back once, and gains nothing from a switch of branch', () => {
    const { log, user } = started();
    step(log);
    const first = log.entries.at(-1);
    log.rewind(user.id);
    step(log);
    const kinds = () => transcriptOf(log.history).map(({ kind }) => kind);
    const second = log.entries.at(-1);
    log.rewind(first.id);
    expect(kinds()).toEqual(['user', 'step']);
    log.rewind(second.id);
    expect(kinds()).toEqual(['user', 'happening', 'step']);
  });

  test('names a rule that was added or removed', () => {
    const ruled = { ...DEFAULT_SETTINGS, rules: [{ effect: 'allow', path: 'a.js' }] };
    expect([settingChanges(DEFAULT_SETTINGS, ruled), settingChanges(ruled, DEFAULT_SETTINGS)]).toEqual([
      ['rules: allow edits to a.js'],
      ['rules: no longer allow edits to a.js'],
    ]);
  });

  test('offers Retry after an error, Continue after a limit or a rewind, and nothing after an answer', () => {
    const { log, user } = started();
    log.append({ type: 'stop', reason: 'error' });
    expect(unfinishedOf(log.history)).toBe('retry');
    log.append({ type: 'stop', reason: 'steps' });
    expect(unfinishedOf(log.history)).toBe('continue');
    step(log);
    log.append({ type: 'stop', reason: 'done' });
    expect(unfinishedOf(log.history)).toBeUndefined();
    log.rewind(user.id);
    expect(unfinishedOf(log.history)).toBe('fork');
    log.append({ type: 'assistant', purpose: 'compact', calls: [] });
    expect(unfinishedOf(log.history)).toBe('fork');
  });
});

describe('branches', () => {
  const names = (log) => {
    const all = branchesOf(log.entries);
    return all.map((branch) => `${branch.current ? '*' : ''}${describeBranch(branch, all)}`);
  };

  test('keep their order as the user moves between them', () => {
    const { log, config } = started();
    step(log);
    log.rewind(config.id);
    log.append({ type: 'user', text: 'second' });
    expect(names(log)).toEqual(['“first”', '*“second”']);
    log.rewind(branchesOf(log.entries)[0].tip);
    expect(names(log)).toEqual(['*“first”', '“second”']);
  });

  test('do not pile up from going back and returning', () => {
    const { log, user } = started();
    step(log);
    log.rewind(user.id);
    expect(names(log)).toHaveLength(2);
    log.rewind(branchesOf(log.entries)[0].tip);
    expect(names(log)).toHaveLength(1);
  });

  test('are named by the setting that was changed', () => {
    const { log, user } = started();
    step(log);
    log.rewind(user.id);
    log.append({ type: 'config', settings: { ...DEFAULT_SETTINGS, maxSteps: 3 } });
    expect(names(log)).toEqual(['as it first went', '*max steps: 3']);
  });
});

describe('the inspector', () => {
  const said = (...texts) =>
    partsOf({ messages: texts.map((content) => ({ role: 'user', content })) }, undefined);
  const texts = (parts) => parts.map(({ text }) => text);

  test('shows all of the prompt that was sent, also what no section accounts for', () => {
    const body = { messages: [{ role: 'system', content: 'One.\n\nTwo.\n\nTools, as text.' }] };
    const sections = ['One.', 'Never sent.', 'Two.'].map((text) => ({ name: text, text }));
    expect(texts(partsOf(body, sections))).toEqual(['One.', 'Two.', 'Tools, as text.']);
  });

  test('finds what was dropped and added when messages repeat', () => {
    const { dropped, added, samePrefix } = differenceBetween(
      said('a', 'x', 'b', 'x'),
      said('a', 'sum', 'x', 'c'),
    );
    expect([texts(dropped), texts(added), samePrefix]).toEqual([['x', 'b'], ['sum', 'c'], 1]);
  });

  test('gives a curl command that a shell reads back as the same body, and as nothing else', () => {
    const body = { messages: [{ role: 'user', content: `'"$(echo ran) \`echo ran\`\nJSON\n\\ \x9b é` }] };
    const command = curlOf({ url: `http://127.0.0.1:1/v1/it's$(echo ran)?api-version=2` }, body);
    const printArguments = `curl() { printf '%s\\n' "$@"; cat; }`;
    const output = execFileSync('sh', ['-c', `${printArguments}\n${command}`], {
      env: { OPENAI_API_KEY: 'k' },
    });
    const lines = output.toString().trimEnd().split('\n');
    expect(lines).toContain(`http://127.0.0.1:1/v1/it's$(echo%20ran)/chat/completions?api-version=2`);
    expect(lines).toContain('Authorization: Bearer k');
    expect(JSON.parse(lines.at(-1)!)).toEqual(body);
  });
});
