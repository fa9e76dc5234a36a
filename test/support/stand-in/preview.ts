import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';

const EMBEDDABLE = {
  'cross-origin-embedder-policy': 'require-corp',
  'cross-origin-resource-policy': 'cross-origin',
};

/** A port's own address. As the hosted service is documented to, it puts the preview script into each HTML page. */
export async function startPreview(port, scriptOf) {
  const server = createServer((request, response) => {
    const { method, url: path } = request;
    const headers = { ...request.headers, 'accept-encoding': 'identity' };
    const sent = forward({ host: '127.0.0.1', port, method, path, headers }, async (answer) => {
      const head = { ...answer.headers, ...EMBEDDABLE };
      if (!head['content-type']?.includes('html'))
        return answer.pipe(response.writeHead(answer.statusCode, head));
      delete head['content-length'];
      const html = await text(answer).catch(() => '');
      const withScript = html.replace(
        /^(\s*<!doctype[^>]*>)?/i,
        (start) => `${start}<script>${scriptOf()}</script>`,
      );
      response.writeHead(answer.statusCode, head).end(withScript);
    });
    sent.on('error', () => response.destroy());
    request.pipe(sent);
  });
  server.on('upgrade', ({ method, url, headers }, socket) => {
    const upstream = connect(port, '127.0.0.1');
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    upstream.write(`${method} ${url} HTTP/1.1\r\n${lines.join('')}\r\n`);
    for (const [from, to] of [
      [socket, upstream],
      [upstream, socket],
    ])
      from.on('error', () => to.destroy()).pipe(to);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}
