import { existsSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { renderANSI } from 'uqr';
import { counted } from '../../../common/words';
import { builtApp } from '../installation';
import type { Routes } from '../room/http';
import type { LentModel } from '../room/lent-model';
import type { Room, RoomOptions } from '../room/room';
import { serveFolder, type StaticServer } from '../static-server';
import { listed, say } from '../terminal';
import { apiNamed, DEFAULT_PORT, parse, UsageError, wholeNumber } from '../usage';

const OPTIONS = {
  port: { type: 'string' },
  host: { type: 'string' },
  'new-class': { type: 'boolean' },
  upstream: { type: 'string' },
  model: { type: 'string' },
  api: { type: 'string' },
  'context-window': { type: 'string' },
  slots: { type: 'string' },
  token: { type: 'string' },
  course: { type: 'string' },
} as const;
type Values = ReturnType<typeof parse<typeof OPTIONS>>['values'];

/** Each of these options means nothing without one of those that it lists. */
const NEEDS: Partial<Record<keyof Values, (keyof Values)[]>> = {
  'new-class': ['host'],
  token: ['host', 'upstream'],
  model: ['upstream'],
  api: ['upstream'],
  'context-window': ['upstream'],
  slots: ['upstream'],
};

const EVERY_ADDRESS = '0.0.0.0';
const HOSTED_SLOTS = 8;

export async function serve(args: string[]): Promise<undefined> {
  const values = optionsIn(args);
  const { host, token } = values;
  const wantedPort = wholeNumber('--port', values.port, 0, 65535) ?? DEFAULT_PORT;
  const course = await courseFor(values);
  const lent = await modelToLend(values);

  // The port comes first: whoever holds it may write its class's file. Until then, requests are turned away.
  let routes: Routes | undefined = async (_, response) => void response.writeHead(503).end();
  const intercept: Routes = (request, response) => routes?.(request, response);
  const { url } = await listen(wantedPort, host, intercept);
  if (!host && !lent && !course) {
    routes = undefined;
    console.log(url);
    return ready();
  }

  const port = Number(new URL(url).port || 80);
  const everywhere = host === EVERY_ADDRESS || host === '::';
  // Read anew each time, since a laptop may join the room's network after it has started.
  const onNetwork = (): string[] =>
    everywhere ? ownAddresses().map((own) => url.replace('localhost', own)) : [];
  const addresses = (): string[] => (onNetwork().length > 0 ? onNetwork() : [url]);
  // The board answers only on loopback, so that has to be served as well.
  const local = new URL(url).hostname === 'localhost' ? url : (await listen(port, undefined, intercept)).url;

  const { openRoom, roomLink } = await import('../room/room');
  const live = host ? { afresh: values['new-class'] ?? false, addresses } : undefined;
  const room = await openRoom({ port, token, lent, course, live, warn: (text) => say(text, 'yellow') });
  routes = room.routes;

  const linkAt = (address: string): string => (host || lent ? roomLink(address, room.token) : address);
  console.log(linkAt(url));
  for (const address of onNetwork()) say(`On your network: ${linkAt(address)}`);
  if (host || lent) process.stderr.write(`${renderANSI(linkAt(addresses()[0] ?? url), { border: 2 })}\n`);
  if (everywhere && onNetwork().length === 0)
    say('This machine is on no network yet. The board will show the link once it is.', 'yellow');
  if (lent) say(`Whoever has this link can use ${lent.model}, ${lent.slots} at a time.`);
  if (room.classState) describeClass(room.classState, local, lent !== undefined);
  return ready();
}

function ready(): undefined {
  say('Tabwright is ready. Press Ctrl-C to stop.', 'dim');
}

function optionsIn(args: string[]): Values {
  const bareHost = (word: string, index: number): boolean =>
    word === '--host' && !/^[^-]/.test(args[index + 1] ?? '');
  const { values, positionals } = parse(
    args.map((word, index) => (bareHost(word, index) ? `--host=${EVERY_ADDRESS}` : word)),
    OPTIONS,
  );
  if (positionals.length > 0) throw new UsageError(`serve takes only options, not "${positionals[0]}".`);
  for (const [name, others] of Object.entries(NEEDS)) {
    if (name in values && !others.some((other) => other in values))
      throw new UsageError(`--${name} needs --${others.join(' or --')}.`);
  }
  if (values.token !== undefined && !/^[\w-]{12,}$/.test(values.token))
    throw new UsageError('--token needs at least 12 letters, digits or hyphens.');
  return values;
}

/** Never another port by itself: a browser keeps sessions by address, so they would seem to be gone. */
function listen(port: number, host: string | undefined, intercept: Routes): Promise<StaticServer> {
  return serveFolder({ root: builtApp(), port, host, intercept }).catch((error) => {
    if (error.code !== 'EADDRINUSE') throw new Error(`Cannot listen there: ${error.message}`);
    throw new Error(
      `Port ${port} is in use. If that is Tabwright, open http://localhost:${port}/. Otherwise choose one with --port.`,
    );
  });
}

async function courseFor({ course }: Values): Promise<RoomOptions['course']> {
  if (!course) return undefined;
  const inApp = [course, `courses/${course}`].some((path) => existsSync(join(builtApp(), path)));
  if (/^https?:/i.test(course) || (inApp && !existsSync(course))) return { address: course };
  return (await import('../room/own-course')).serveCourse(course);
}

async function modelToLend(values: Values): Promise<LentModel | undefined> {
  if (values.upstream === undefined) return undefined;
  const contextWindow = wholeNumber('--context-window', values['context-window'], 1024);
  const slots = wholeNumber('--slots', values.slots, 1, 1000);

  const { upstreamAt, isOnThisNetwork, modelsOf } = await import('../room/upstream');
  const upstream = upstreamAt(values.upstream, process.env.OPENAI_API_KEY, apiNamed(values.api));
  const [model, ...others] = values.model ? [values.model] : await modelsOf(upstream);
  if (others.length > 0) say(`Using ${model}. --model chooses another: ${listed(others)}.`, 'yellow');
  return { upstream, model, contextWindow, slots: slots ?? (isOnThisNetwork(upstream) ? 1 : HOSTED_SLOTS) };
}

function describeClass(
  { learners, started, boardToken, roomToken }: NonNullable<Room['classState']>,
  local: string,
  lendsModel: boolean,
): void {
  if (learners.length > 0) {
    const day = new Date(started).toLocaleDateString('en', { dateStyle: 'medium' });
    say(
      `The class of ${day} goes on, with ${counted(learners.length, 'learner')}. --new-class starts another.`,
    );
  }
  const key = lendsModel ? `&room=${roomToken}` : '';
  say(`Your board, on this machine only: ${local}#/?board=${boardToken}${key}`, 'bold');
}

function ownAddresses(): string[] {
  return Object.values(networkInterfaces())
    .flatMap((all) => all ?? [])
    .filter(({ family, internal }) => family === 'IPv4' && !internal)
    .map(({ address }) => address);
}
