const event = (fields) =>
  `data: ${JSON.stringify({ id: 'c', object: 'chat.completion.chunk', created: 0, model: 'm', ...fields })}\n\n`;
const choice = (delta, finish_reason = null) => event({ choices: [{ index: 0, delta, finish_reason }] });

/** Answers each step with one call, without parsing the request, and notes when it came. */
export function instantEndpoint() {
  let run;

  function answer(step, bytes, response) {
    const isLast = step > run.steps;
    const { name, input } = run.callAt(step);
    const id = `call${String(step).padStart(5, '0')}`;
    const call = { index: 0, id, type: 'function', function: { name, arguments: JSON.stringify(input) } };
    const reply = isLast
      ? choice({ role: 'assistant', content: 'Done.' }) + choice({}, 'stop')
      : choice({ role: 'assistant', tool_calls: [call] }) + choice({}, 'tool_calls');
    const usage = event({
      choices: [],
      usage: { prompt_tokens: Math.ceil(bytes / 3), completion_tokens: 20 },
    });
    response.writeHead(200, { 'content-type': 'text/event-stream', ...(isLast && { 'last-step': 'yes' }) });
    response.end(`${reply}${usage}data: [DONE]\n\n`);
  }

  /** Keeps writing until the reader hangs up. */
  function stream(response) {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    let word = 0;
    const timer = setInterval(() => response.write(choice({ content: `word${word++} ` })), 1);
    response.on('close', () => clearInterval(timer));
  }

  return {
    /** With no `callAt`, the reply is text without end. */
    begin: (steps, callAt?) => (run = { steps, callAt, arrived: [], firstBody: [] }),
    intercept(request, response) {
      if (request.method !== 'POST') return undefined;
      const step = run.arrived.push(performance.now());
      if (step === 1) request.on('data', (chunk) => run.firstBody.push(chunk));
      return new Promise((resolve) => request.resume().on('end', resolve)).then(() =>
        run.callAt ? answer(step, Number(request.headers['content-length']), response) : stream(response),
      );
    },
  };
}
