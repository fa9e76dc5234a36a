export const FILES = 13;

const event = (delta, finish_reason = null) =>
  `data: ${JSON.stringify({ id: 'c', object: 'chat.completion.chunk', created: 0, model: 'm', choices: [{ index: 0, delta, finish_reason }] })}\n\n`;

/** Answers each step with one `read_file` call, without parsing the request, and notes when it came. */
export function instantEndpoint() {
  let run = { steps: 0, arrived: [] };
  return {
    begin: (steps) => (run = { steps, arrived: [] }),
    intercept(request, response) {
      if (request.method !== 'POST') return undefined;
      const step = run.arrived.push(performance.now());
      const call = {
        index: 0,
        id: `call${String(step).padStart(5, '0')}`,
        type: 'function',
        function: { name: 'read_file', arguments: `{"path":"${step % FILES}.txt"}` },
      };
      const reply =
        step <= run.steps
          ? event({ role: 'assistant', tool_calls: [call] }) + event({}, 'tool_calls')
          : event({ role: 'assistant', content: 'Done.' }) + event({}, 'stop');
      return new Promise((resolve) => request.resume().on('end', resolve)).then(() => {
        response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`${reply}data: [DONE]\n\n`);
      });
    },
  };
}
