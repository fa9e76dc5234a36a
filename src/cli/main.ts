import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../common/errors';
import { PACKAGE_FOLDER } from './installation';
import { say } from './terminal';
import { USAGE, UsageError } from './usage';

/** Each answers with its exit code, or with nothing if it keeps running. */
const COMMANDS = new Map<string, () => Promise<(args: string[]) => Promise<number | undefined>>>([
  ['serve', async () => (await import('./commands/serve')).serve],
  ['run', async () => (await import('./commands/run')).run],
  ['exec', async () => (await import('./commands/exec')).exec],
  ['link', async () => (await import('./commands/link')).link],
  ['check', async () => (await import('./commands/check')).check],
]);

async function main([name, ...args]: string[]): Promise<number | undefined> {
  if (name === '--version' || name === '-v') {
    console.log(JSON.parse(readFileSync(join(PACKAGE_FOLDER, 'package.json'), 'utf8')).version);
    return 0;
  }
  const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (name === 'help' || [name, ...options].some((word) => word === '--help' || word === '-h')) {
    process.stdout.write(USAGE);
    return 0;
  }
  if (name === undefined) {
    process.stderr.write(USAGE);
    return 2;
  }
  const load = COMMANDS.get(name);
  if (!load)
    throw new UsageError(`There is no command "${name}". There are ${[...COMMANDS.keys()].join(', ')}.`);
  return (await load())(args);
}

function failed(error: unknown): number {
  say(`tabwright: ${messageOf(error)}`, 'red');
  if (!(error instanceof UsageError)) return 1;
  say('Run `tabwright --help` for usage.');
  return 2;
}

// Whoever was reading, such as `head`, has had enough. This is the code that SIGPIPE would give.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => process.exit(141));

void main(process.argv.slice(2))
  .catch(failed)
  .then((code) => {
    // An open stdin would keep the process alive, and a plain exit would cut piped output short.
    if (code !== undefined)
      process.stdout.write('', () => process.stderr.write('', () => process.exit(code)));
  });
