import { Log } from '../../src/harness/log/log';
import { encodeBody } from '../../src/harness/log/wire-delta';
import { DEFAULT_SETTINGS } from '../../src/harness/settings';
import { exportSessions } from '../../src/share/sessions/export-sessions';
import { memoryTables } from '../../src/store/memory';
import { tableStore } from '../../src/store/table-store';

export const LAST_WORDS = 'That was the last file.';

const MODEL = { name: 'made-up', provider: 'scripted', local: true, contextWindow: 32_000 };
const FILE = 'export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n'.repeat(12);
const STEPS_PER_COMPACTION = 60;

/** The export of a made-up session of about `size` entries: a file read at each step, and regular compactions. */
export async function longSession(size: number): Promise<Buffer> {
  const log = new Log();
  const blobs = [];
  log.append({ type: 'config', settings: { ...DEFAULT_SETTINGS, runtime: 'embedded' } });
  log.append({ type: 'user', text: 'Read every file.' });

  const opening = [{ role: 'user', content: 'Read every file.' }];
  let [messages, previous] = [opening, undefined];
  function step(text, calls) {
    const body = { model: MODEL.name, messages };
    const { delta, frame, blobs: added } = encodeBody(body, previous);
    blobs.push(...added);
    const [assistant, results] = [20, 120].map((each) => each * messages.length);
    const tokens = { system: 400, tools: 400, user: 10, summary: 0, assistant, results };
    const { id } = log.append({ type: 'request', purpose: 'step', model: MODEL, body: delta, tokens });
    const usage = { input: 810 + assistant + results, output: 40 };
    log.append({
      type: 'assistant',
      request: id,
      purpose: 'step',
      text,
      calls,
      finish: 'stop',
      usage,
      durationMs: 900,
    });
    previous = { id, body, frame };
  }

  for (let n = 1; log.entries.length < size - 5; n++) {
    const [id, name, text] = [`call${n}`, 'read_file', `Next is **file ${n}**, which \`total\` depends on.`];
    const call = { name, arguments: `{"path":"src/file${n}.js"}` };
    step(text, [{ id, ...call }]);
    log.append({
      type: 'result',
      callId: id,
      tool: name,
      status: 'ok',
      text: FILE,
      details: {},
      durationMs: 3,
    });
    messages = [
      ...messages,
      { role: 'assistant', content: text, tool_calls: [{ id, type: 'function', function: call }] },
      { role: 'tool', tool_call_id: id, content: FILE },
    ];
    if (n % STEPS_PER_COMPACTION > 0) continue;
    log.append({
      type: 'compaction',
      summary: `Read ${n} files.`,
      firstKept: null,
      trigger: 'full',
      tokensBefore: 17_000,
    });
    messages = opening;
  }
  step(LAST_WORDS, []);
  log.append({ type: 'stop', reason: 'done' });

  const store = tableStore(memoryTables());
  const entries = [...log.entries];
  await store.createSession({ title: `${size} entries`, project: 'bench', origin: 'empty', entries, blobs });
  return Buffer.from(await (await exportSessions(store)).arrayBuffer());
}
