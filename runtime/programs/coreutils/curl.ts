import { toBase64, toLatin1 } from '../../../common/bytes.ts';
import type { PortRequest, PortResponse } from '../../contract.ts';
import type { Call, Tool } from '../../shell/call.ts';
import { Failure, Killed, reasonOf } from '../../shell/errors.ts';
import { unescape } from '../../shell/format.ts';
import { type Options, parseOptions } from '../../shell/options.ts';
import { baseName } from '../../shell/paths.ts';
import { unlessKilled, withDeadline } from '../../shell/processes.ts';
import { ranNatively } from '../../shell/programs.ts';
import { concat, encode } from '../../shell/text.ts';

const LOCAL_HOSTS = ['localhost', '127.0.0.1', '0.0.0.0', '[::1]'];
const REASON_PHRASES: Record<number, string> = {
  200: 'OK',
  201: 'Created',
  204: 'No Content',
  301: 'Moved Permanently',
  302: 'Found',
  304: 'Not Modified',
  400: 'Bad Request',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'Not Found',
  405: 'Method Not Allowed',
  409: 'Conflict',
  500: 'Internal Server Error',
};
const CURL_OPTIONS = `X|request= H|header= d|data|data-ascii= data-raw= data-binary= data-urlencode= json= G|get o|output= O|remote-name
  s|silent S|show-error i|include I|head L|location f|fail fail-with-body w|write-out= u|user= A|user-agent= b|cookie= D|dump-header=
  v|verbose k|insecure N|no-buffer g|globoff compressed m|max-time= connect-timeout= retry= retry-delay= retry-connrefused url=`;

function parseUrl(text: string): URL {
  try {
    return new URL(text.includes('://') ? text : `http://${text}`);
  } catch {
    throw new Failure(`(3) URL rejected: ${text}`, 3);
  }
}

function noNetwork(url: URL): string {
  return `Could not resolve host: ${url.hostname}. This sandbox has no network, so nothing was sent. Only servers started here, on localhost, can be reached.`;
}

async function bodyOf(call: Call, options: Options): Promise<Uint8Array | undefined> {
  const parts: Uint8Array[] = [];
  for (const [key, value] of options.list) {
    if (!/^(d|data-.*|json)$/.test(key)) continue;
    if (parts.length > 0) parts.push(encode('&'));
    if (key === 'data-urlencode')
      parts.push(encode(value.replace(/(?<=^[^=]*=).*|^[^=]*$/s, encodeURIComponent)));
    else if (key === 'data-raw' || !value.startsWith('@')) parts.push(encode(value));
    else
      parts.push(
        (await call.read(value.slice(1))).filter((byte) => key !== 'd' || (byte !== 10 && byte !== 13)),
      );
  }
  return parts.length > 0 ? concat(parts) : undefined;
}

function headersOf(options: Options, url: URL, body: Uint8Array | undefined): [string, string][] {
  const headers = new Map([
    ['host', url.host],
    ['user-agent', options.get('A') ?? 'curl/8'],
    ['accept', options.has('json') ? 'application/json' : '*/*'],
  ]);
  if (body)
    headers
      .set('content-type', options.has('json') ? 'application/json' : 'application/x-www-form-urlencoded')
      .set('content-length', String(body.length));
  for (const user of options.all('u')) headers.set('authorization', `Basic ${toBase64(encode(user))}`);
  for (const cookie of options.all('b')) headers.set('cookie', cookie);
  for (const header of options.all('H'))
    headers.set(header.replace(/:.*/s, '').toLowerCase(), header.replace(/^[^:]*:\s*/, ''));
  return [...headers].filter(([, value]) => value !== '');
}

async function send(
  call: Call,
  url: URL,
  request: Omit<PortRequest, 'path'>,
  options: Options,
): Promise<PortResponse> {
  if (!LOCAL_HOSTS.includes(url.hostname)) throw new Failure(`(6) ${noNetwork(url)}`, 6);
  const { runtime, processes } = call.system;
  const port = Number(url.port || 80);
  const limit = Number(options.get('m') ?? Infinity) * 1000;
  for (let retries = options.integer('retry') ?? 0; ; retries--) {
    try {
      const pending = runtime.request?.(port, { ...request, path: url.pathname + url.search });
      if (!pending) throw new Failure('no server is reachable from here');
      if (limit === Infinity) return await unlessKilled(call.signal, pending);
      return await withDeadline(processes, call.signal, limit, 0, (signal) => unlessKilled(signal, pending));
    } catch (error) {
      await call.yieldToEventLoop();
      if (error instanceof Killed)
        throw new Failure(`(28) Operation timed out after ${limit} milliseconds`, 28);
      if (retries <= 0)
        throw new Failure(`(7) Failed to connect to ${url.hostname} port ${port}: ${reasonOf(error)}`, 7);
      await processes.sleep((options.integer('retry-delay') ?? 1) * 1000, call.signal);
    }
  }
}

const headerIn = ({ headers }: PortResponse, wanted: string): string | undefined =>
  headers.find(([name]) => name.toLowerCase() === wanted)?.[1];

async function writeOut(call: Call, options: Options, url: URL, response?: PortResponse): Promise<void> {
  const code = String(response?.status ?? '000');
  const values: Record<string, string | undefined> = {
    http_code: code,
    response_code: code,
    url_effective: url.href,
    size_download: String(response?.body.length ?? 0),
    content_type: (response && headerIn(response, 'content-type')) ?? '',
  };
  await call.print(
    unescape(options.get('w') ?? '', 'printf').replace(
      /%\{(\w+)\}/g,
      (whole, name: string) => values[name] ?? whole,
    ),
  );
}

async function transfer(call: Call, options: Options, start: URL): Promise<void> {
  let url = start;
  let body = await bodyOf(call, options);
  if (options.has('G') && body) [url.search, body] = [toLatin1(body), undefined];
  let response: PortResponse | undefined;
  let heads = '';
  try {
    for (let hops = 0; ; hops++) {
      const method = options.get('X') ?? (options.has('I') ? 'HEAD' : body ? 'POST' : 'GET');
      response = await send(call, url, { method, headers: headersOf(options, url, body), body }, options);
      const lines = [
        `HTTP/1.1 ${response.status} ${REASON_PHRASES[response.status] ?? ''}`,
        ...response.headers.map((header) => header.join(': ')),
      ];
      heads += `${lines.join('\r\n')}\r\n\r\n`;
      if (options.has('v'))
        await call.printError(
          `> ${method} ${url.pathname}${url.search} HTTP/1.1\n${lines.map((line) => `< ${line}\n`).join('')}`,
        );
      const location =
        options.has('L') && response.status >= 300 && response.status < 400 && headerIn(response, 'location');
      if (!location) break;
      if (hops === 50) throw new Failure('(47) Maximum (50) redirects followed', 47);
      url = new URL(location, url);
      if (response.status < 307) body = undefined;
    }
    const failed = response.status >= 400 && options.has('f', 'fail-with-body');
    const destination = (name: string): string => (name === '-' ? '/dev/stdout' : name);
    for (const name of options.all('D')) await call.write(destination(name), heads);
    const content = concat([
      encode(options.has('i', 'I') ? heads : ''),
      options.has('I') ? encode('') : response.body,
    ]);
    if (!failed || !options.has('f'))
      await call.write(
        destination(options.has('O') ? baseName(url.pathname) : (options.get('o') ?? '-')),
        content,
      );
    if (failed) throw new Failure(`(22) The requested URL returned error: ${response.status}`, 22);
  } finally {
    await writeOut(call, options, url, response);
  }
}

const outsideUrl = (call: Call): URL | undefined =>
  call.args
    .filter((arg) => /^https?:\/\/\S+$/.test(arg))
    .map(parseUrl)
    .findLast((url) => !LOCAL_HOSTS.includes(url.hostname));

export const curl: Tool = async (call) => {
  const outside = outsideUrl(call);
  if (outside && (await ranNatively(call))) return;
  // Said first, whatever the options: no flag would make it work.
  if (outside && !call.args.some((arg) => LOCAL_HOSTS.some((host) => arg.includes(host))))
    throw new Failure(`(6) ${noNetwork(outside)}`, 6);
  const options = parseOptions(call.args, CURL_OPTIONS, { status: 2 });
  const urls = [...options.operands, ...options.all('url')];
  if (urls.length === 0) throw new Failure('(2) no URL specified', 2);
  for (const url of urls) await transfer(call, options, parseUrl(url));
};

export const wget: Tool = async (call) => {
  const outside = outsideUrl(call);
  throw new Failure(
    outside && !call.system.runtime.runNative ? noNetwork(outside) : 'use curl in this sandbox',
    4,
  );
};
