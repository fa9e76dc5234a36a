import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

const SECTION = `## The cart

The **total** adds each price, and then takes off the \`discount\`. It rounds once, at the end, so that a long
list of prices cannot drift by a cent.

- Prices are whole cents.
- A discount is a *percentage* of the sum.

\`\`\`js
export function total(prices, percent) {
  const sum = prices.reduce((a, b) => a + b, 0); // in cents
  return sum - Math.round((sum * percent) / 100);
}
\`\`\`

| Percent | Total |
|---|---|
| 10 | 1350 |

`;

export const END = 'The end.';

/** A loopback endpoint that streams markdown at a steady rate, four characters to a token and one token to an event. */
export async function fastEndpoint(tokensPerSecond: number, seconds: number) {
  let text = '';
  // Each section differs, or the client would end the reply as a runaway.
  for (let n = 0; text.length < tokensPerSecond * seconds * 4; n++)
    text += SECTION.replaceAll('total', `total${n}`);
  const tokens = (text + END).match(/.{1,4}/gs);

  const server = createServer(async (request, response) => {
    request.resume();
    response.setHeader('Access-Control-Allow-Origin', '*').setHeader('Access-Control-Allow-Headers', '*');
    if (request.method !== 'POST') return response.writeHead(request.method === 'OPTIONS' ? 204 : 404).end();
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    const send = (choice) =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`);
    const started = performance.now();
    for (const [index, content] of tokens.entries()) {
      const early = started + (index * 1000) / tokensPerSecond - performance.now();
      if (early > 4) await sleep(early);
      send({ delta: { content } });
    }
    send({ delta: {}, finish_reason: 'stop' });
    response.end('data: [DONE]\n\n');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/v1`, model: 'fast', close };
}
