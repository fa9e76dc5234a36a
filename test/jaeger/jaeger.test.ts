import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sendToCollector } from '../../src/harness/trace/collector';
import { toOtlp } from '../../src/harness/trace/otlp';
import { spansOf } from '../../src/harness/trace/spans';
import { call, hosted, replies } from '../support/hosted';

async function freeAddress() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return `127.0.0.1:${port}`;
}

async function startJaeger() {
  const [otlp, query, grpc] = await Promise.all([freeAddress(), freeAddress(), freeAddress()]);
  const config = {
    service: {
      extensions: ['jaeger_storage', 'jaeger_query'],
      pipelines: { traces: { receivers: ['otlp'], exporters: ['jaeger_storage_exporter'] } },
      telemetry: { metrics: { level: 'none' }, logs: { level: 'error' } },
    },
    extensions: {
      jaeger_storage: { backends: { main: { memory: { max_traces: 100 } } } },
      jaeger_query: { storage: { traces: 'main' }, http: { endpoint: query }, grpc: { endpoint: grpc } },
    },
    receivers: { otlp: { protocols: { http: { endpoint: otlp } } } },
    exporters: { jaeger_storage_exporter: { trace_storage: 'main' } },
  };
  const jaeger = spawn(process.env.JAEGER ?? 'jaeger', [`--config=yaml:${JSON.stringify(config)}`], {
    stdio: 'inherit',
    // Or it would send traces of itself to the usual OTLP port.
    env: { ...process.env, OTEL_TRACES_SAMPLER: 'always_off' },
  });
  await once(jaeger, 'spawn').catch(() => {
    throw new Error('This check needs Jaeger 2. Put `jaeger` on the PATH, or its path in JAEGER.');
  });
  onTestFinished(() => void jaeger.kill());
  await vi.waitFor(() => Promise.all([fetch(`http://${query}`), fetch(`http://${otlp}`)]), 30_000);
  return { otlp, query };
}

test('Jaeger accepts the trace of a run, and gives back its tree', async () => {
  const { otlp, query } = await startJaeger();
  const session = await hosted({
    settings: { mode: 'ask' },
    answer: () => ({ answer: 'deny' }),
    script: replies(
      call('bash', { command: 'ls' }),
      call('delegate', { task: 'Add 1 and 2.' }),
      call('calculator', { expression: '1 + 2' }),
    ),
  });
  await session.run();
  const { id, parent } = (await session.store.listSessions()).find((record) => record.parent);
  const subagent = { id, callId: parent.callId, history: await session.store.readEntries(id), subagents: [] };
  const runs = spansOf({ id: session.id, history: session.entries, subagents: [subagent] });
  const exported = toOtlp(runs, { prices: {}, content: true });

  await sendToCollector(otlp, exported);
  await expect(sendToCollector(query, exported)).rejects.toThrow('usually on port 4318');

  const { traceId } = exported.resourceSpans[0].scopeSpans[0].spans[0];
  const [{ spans }] = (await (await fetch(`http://${query}/api/traces/${traceId}`)).json()).data;
  const pathOf = ({ operationName, references: [parent] }) =>
    parent
      ? `${pathOf(spans.find(({ spanID }) => spanID === parent.spanID))} > ${operationName}`
      : operationName;
  const run = 'invoke_agent tabwright';
  const errand = `${run} > execute_tool delegate > invoke_agent subagent`;
  expect(spans.map(pathOf).sort()).toEqual([
    run,
    ...Array(3).fill(`${run} > chat scripted`),
    `${run} > execute_tool bash`,
    `${run} > execute_tool bash > approval`,
    `${run} > execute_tool delegate`,
    errand,
    ...Array(2).fill(`${errand} > chat scripted`),
    `${errand} > execute_tool calculator`,
  ]);
  const tagsOf = (name) =>
    spans.filter(({ operationName }) => operationName === name).flatMap(({ tags }) => tags);
  const tokens = session.all('assistant')[0].usage.input;
  expect(tagsOf('chat scripted')).toContainEqual({
    key: 'gen_ai.usage.input_tokens',
    type: 'int64',
    value: tokens,
  });
  expect(tagsOf('execute_tool bash')).toContainEqual({ key: 'error', type: 'bool', value: true });
  expect(spans.flatMap(({ warnings }) => warnings ?? [])).toEqual([]);
});
