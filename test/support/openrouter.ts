import { createHash, randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const ISSUED_KEY = 'sk-or-v1-from-the-stand-in';

/** A stand-in for OpenRouter's sign-in and model list, after its documentation. Its user agrees at once. */
export async function startOpenRouter(context) {
  /** The challenge of each unused code. A code may have none, and then any verifier will do. */
  const codes = new Map();
  const stand = {
    exchanges: [],
    /** The addresses that people were sent back to. */
    callbacks: [],
    /** When false, the sign-in page just stays open. */
    agrees: true,
    issueCode(challenge?) {
      const code = randomUUID();
      codes.set(code, challenge);
      return code;
    },
    close: () => server.close(),
  };

  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    const send = (status, body) =>
      response.writeHead(status, { 'Access-Control-Allow-Origin': '*' }).end(JSON.stringify(body));
    if (pathname === '/auth') {
      const callback = new URL(searchParams.get('callback_url'));
      callback.searchParams.set('code', stand.issueCode(searchParams.get('code_challenge')));
      stand.callbacks.push(callback.href);
      const page = stand.agrees
        ? `<script>location.replace(${JSON.stringify(callback)})</script>`
        : 'Sign in';
      return response.writeHead(200, { 'Content-Type': 'text/html' }).end(page);
    }
    if (pathname === '/api/v1/models')
      return send(200, { data: [{ id: 'a/dear-model' }, { id: 'openrouter/free' }] });
    if (pathname !== '/api/v1/auth/keys') return send(404, {});
    const { code, code_verifier } = await json(request);
    stand.exchanges.push(code);
    const proof = createHash('sha256').update(code_verifier).digest('base64url');
    const isValid = (codes.get(code) ?? proof) === proof && codes.delete(code);
    return isValid ? send(200, { key: ISSUED_KEY }) : send(403, { error: { message: 'Invalid code' } });
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));

  // The app's address for OpenRouter cannot be changed, so the browser's requests for it are answered from here.
  await context.route('https://openrouter.ai/**', async (route) => {
    const request = route.request();
    const url = request.url().replace('https://openrouter.ai', `http://127.0.0.1:${server.address().port}`);
    const answer = await fetch(url, { method: request.method(), body: request.postData() });
    await route.fulfill({
      status: answer.status,
      headers: Object.fromEntries(answer.headers),
      body: await answer.text(),
    });
  });
  return stand;
}
