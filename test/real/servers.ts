import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream, existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { setPriority } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';

export const CACHE = resolve('.cache/real');
/** A Hugging Face repository with safetensors weights. */
export const REPOSITORY = process.env.REAL_MODEL ?? 'HuggingFaceTB/SmolLM2-135M-Instruct';
export const MODEL = basename(REPOSITORY).toLowerCase();
export const GGUF = join(CACHE, `${MODEL}.gguf`);

export function findProgram(name: string) {
  const folders = [join(CACHE, name, 'bin'), ...(process.env.PATH ?? '').split(delimiter)];
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function start(name, args, env, port) {
  const child = spawn(findProgram(name), args, { env });
  setPriority(child.pid, 10);
  const logFile = join(CACHE, `${name}.log`);
  const log = createWriteStream(logFile);
  for (const output of [child.stdout, child.stderr]) output.pipe(log, { end: false });
  const exited = once(child, 'exit');
  const url = `http://127.0.0.1:${port}/v1`;
  while (!(await fetch(`${url}/models`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode)
      throw new Error(`${name} did not start. See ${logFile}.`);
    await setTimeout(200);
  }
  return { url, env, stop: () => (child.kill(), exited) };
}

export async function startLlama(window: number, ...more: string[]) {
  const port = await freePort();
  const args = [
    '-m',
    GGUF,
    '--alias',
    MODEL,
    '--offline',
    '--jinja',
    '--port',
    port,
    '-c',
    window,
    '-np',
    1,
    '-t',
    1,
  ];
  return start('llama-server', [...args.map(String), ...more], process.env, port);
}

/** It keeps to the cache, and so leaves the user's own Ollama and its models alone. */
export async function startOllama(settings = {}) {
  const port = await freePort();
  const env = {
    PATH: process.env.PATH,
    HOME: CACHE,
    OLLAMA_HOST: `127.0.0.1:${port}`,
    OLLAMA_MODELS: join(CACHE, 'ollama-models'),
    OLLAMA_NO_CLOUD: '1',
    ...settings,
  };
  return start('ollama', ['serve'], env, port);
}
