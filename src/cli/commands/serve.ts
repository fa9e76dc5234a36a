import { randomBytes } from 'node:crypto';
import { networkInterfaces } from 'node:os';
import { renderANSI } from 'uqr';
import { builtApp } from '../installation';
import type { Room } from '../room/room';
import { serveFolder } from '../static-server';
import { listed, say } from '../terminal';
import { apiNamed, DEFAULT_PORT, parse, UsageError, wholeNumber } from '../usage';

const OPTIONS = {
  port: { type: 'string' },
  host: { type: 'string' },
  upstream: { type: 'string' },
  model: { type: 'string' },
  api: { type: 'string' },
  'context-window': { type: 'string' },
  slots: { type: 'string' },
  token: { type: 'string' },
  course: { type: 'string' },
} as const;
type Values = Partial<Record<keyof typeof OPTIONS, string>>;

const EVERY_ADDRESS = '0.0.0.0';
const HOSTED_SLOTS = 8;

export async function serve(args: string[]): Promise<undefined> {
  const bareHost = (word: string, index: number): boolean =>
    word === '--host' && !/^[^-]/.test(args[index + 1] ?? '');
  const { values, positionals } = parse(
    args.map((word, index) => (bareHost(word, index) ? `--host=${EVERY_ADDRESS}` : word)),
    OPTIONS,
  );
  if (positionals.length > 0) throw new UsageError(`serve takes only options, not "${positionals[0]}".`);
  const port = wholeNumber('--port', values.port, 0, 65535) ?? DEFAULT_PORT;
  const room = await roomFor(values);
  const intercept = room && (await import('../room/room')).roomRoutes(room);

  // Never another port by itself: a browser keeps sessions by address, so they would seem to be gone.
  const server = await serveFolder({ root: builtApp(), port, host: values.host, intercept }).catch(
    (error) => {
      if (error.code !== 'EADDRINUSE') throw new Error(`Cannot listen there: ${error.message}`);
      throw new Error(
        `Port ${port} is in use. If that is Tabwright, open http://localhost:${port}/. Otherwise choose one with --port.`,
      );
    },
  );
  const link = server.url + (room ? `#/?room=${room.token}` : '');
  console.log(link);

  const everywhere = values.host === EVERY_ADDRESS || values.host === '::';
  const forOthers = everywhere ? ownAddresses().map((address) => link.replace('localhost', address)) : [];
  for (const other of forOthers) say(`On your network: ${other}`);
  if (values.host || room) process.stderr.write(`${renderANSI(forOthers[0] ?? link, { border: 2 })}\n`);
  if (room) say(`Whoever has this link can use ${room.model}, ${room.slots} at a time.`);
  say('Tabwright is ready. Press Ctrl-C to stop.', 'dim');
}

async function roomFor(values: Values): Promise<Room | undefined> {
  if (values.upstream === undefined) {
    const stray = Object.keys(values).find((name) => name !== 'port' && name !== 'host');
    if (stray) throw new UsageError(`--${stray} needs --upstream.`);
    return undefined;
  }
  const { token = randomBytes(12).toString('hex'), course } = values;
  if (!/^[\w-]{12,}$/.test(token))
    throw new UsageError('--token needs at least 12 letters, digits or hyphens.');
  const contextWindow = wholeNumber('--context-window', values['context-window'], 1024);
  const slots = wholeNumber('--slots', values.slots, 1, 1000);

  const { upstreamAt, isOnThisNetwork, modelsOf } = await import('../room/upstream');
  const upstream = upstreamAt(values.upstream, process.env.OPENAI_API_KEY, apiNamed(values.api));
  const [model, ...others] = values.model ? [values.model] : await modelsOf(upstream);
  if (others.length > 0) say(`Using ${model}. --model chooses another: ${listed(others)}.`, 'yellow');
  return {
    upstream,
    token,
    model,
    contextWindow,
    course,
    slots: slots ?? (isOnThisNetwork(upstream) ? 1 : HOSTED_SLOTS),
  };
}

function ownAddresses(): string[] {
  return Object.values(networkInterfaces())
    .flatMap((all) => all ?? [])
    .filter(({ family, internal }) => family === 'IPv4' && !internal)
    .map(({ address }) => address);
}
