import { spawn } from 'node:child_process';
import { resolve } from 'node:path';

export const BIN = resolve('bin/tabwright.js');

/** Nothing listens here. It keeps a test from ever asking a real registry. */
const NO_REGISTRY = 'http://127.0.0.1:1/';

/** For backups, which do not belong among the developer's own. */
const STATE = resolve('.cache/state');

/** Starts a program. Its stdin stays open unless `input` is given, as a careless caller would leave it. */
export function start(command, args, { input, env } = {}) {
  const child = spawn(command, args, {
    env: {
      ...process.env,
      OPENAI_API_KEY: '',
      npm_config_registry: NO_REGISTRY,
      PIP_INDEX_URL: NO_REGISTRY,
      XDG_STATE_HOME: STATE,
      ...env,
    },
  });
  if (input !== undefined) child.stdin.on('error', () => {}).end(input);
  const chunks = { stdout: [], stderr: [] };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (chunk) => chunks[stream].push(chunk));
  const seen = () => {
    const bytes = Buffer.concat(chunks.stdout);
    return { bytes, stdout: bytes.toString(), stderr: Buffer.concat(chunks.stderr).toString() };
  };
  const done = new Promise((settle) => child.on('close', (code) => settle({ code, ...seen() })));
  return { child, seen, done };
}

/** The built command line, started as a user would. */
export const startCli = (args, options) => start(process.execPath, [BIN, ...args], options);
export const cli = (args, options) => startCli(args, options).done;
