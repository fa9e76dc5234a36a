import { networkInterfaces } from 'node:os';
import { builtApp } from './installation';
import { serveFolder } from './static-server';
import { say } from './terminal';
import { DEFAULT_PORT, parse, UsageError, wholeNumber } from './usage';

export async function serve(args: string[]): Promise<undefined> {
  const { values, positionals } = parse(args, { port: { type: 'string' }, host: { type: 'string' } });
  if (positionals.length > 0) throw new UsageError(`serve takes only options, not "${positionals[0]}".`);
  const port = wholeNumber('--port', values.port, 0, 65535) ?? DEFAULT_PORT;

  // Never another port by itself: a browser keeps sessions by address, so they would seem to be gone.
  const server = await serveFolder({ root: builtApp(), port, host: values.host }).catch((error) => {
    if (error.code !== 'EADDRINUSE') throw new Error(`Cannot listen there: ${error.message}`);
    throw new Error(
      `Port ${port} is in use. If that is Tabwright, open http://localhost:${port}/. Otherwise choose one with --port.`,
    );
  });
  console.log(server.url);
  if (values.host === '0.0.0.0' || values.host === '::') {
    for (const { family, internal, address } of Object.values(networkInterfaces()).flatMap(
      (all) => all ?? [],
    )) {
      if (family === 'IPv4' && !internal) say(`On your network: ${server.url.replace('localhost', address)}`);
    }
  }
  say('Tabwright is ready. Press Ctrl-C to stop.', 'dim');
}
