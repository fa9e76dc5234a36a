import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { Writable } from 'node:stream';
import type { Input } from '../../../../runtime/shell/host';
import { FOLDERS } from '../protocol';

const PATIENCE_MS = 10;
const MAX_BYTES = 2 ** 20;

export interface InputFile {
  descriptor: number;
  giveBackRest(): void;
}

export async function feed(input: Input, pipe: Writable, signal: AbortSignal): Promise<void> {
  // The program may end without reading.
  pipe.on('error', () => {});
  for (let chunk = await input.read(signal); chunk; chunk = await input.read(signal)) {
    await new Promise((resolve) => pipe.write(chunk, resolve));
  }
  pipe.end();
}

/**
 * A pipe swallows all that is fed to it, which would end `while read f; do node $f; done` after one round.
 * So input that is already whole goes in a file, whose offset afterwards tells how much the program took.
 */
export async function inputFile(input: Input): Promise<InputFile | undefined> {
  if (input.kind !== 'finite') return undefined;
  const patience = AbortSignal.timeout(PATIENCE_MS);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let chunk; size < MAX_BYTES && (chunk = await input.read(patience)); size += chunk.length) {
    chunks.push(chunk);
  }
  const bytes = new Uint8Array(Buffer.concat(chunks));
  const whole = !patience.aborted && size > 0 && size < MAX_BYTES;
  if (!whole || !(await (offsetsAreShared ??= probeOffsets()))) {
    input.unread(bytes);
    return undefined;
  }
  const { descriptor, rest } = opened(bytes);
  return { descriptor, giveBackRest: () => input.unread(rest()) };
}

let offsetsAreShared: Promise<boolean> | undefined;
let filesMade = 0;

function opened(bytes: Uint8Array): { descriptor: number; rest(): Uint8Array } {
  const path = `${FOLDERS.mail}/input-${process.pid}-${filesMade++}`;
  writeFileSync(path, bytes);
  const descriptor = openSync(path, 'r');
  return {
    descriptor,
    rest() {
      const unread = new Uint8Array(readFileSync(descriptor));
      closeSync(descriptor);
      rmSync(path);
      return unread;
    },
  };
}

/** WebContainer does not document passing a descriptor to a child, so try it first. */
async function probeOffsets(): Promise<boolean> {
  try {
    const { descriptor, rest } = opened(Uint8Array.of(1, 2));
    const script = 'require("fs").readSync(0, Buffer.alloc(1))';
    await new Promise((resolve) => {
      spawn('node', ['-e', script], { stdio: [descriptor, 'ignore', 'ignore'], timeout: 5_000 })
        .on('error', resolve)
        .on('close', resolve);
    });
    return rest().length === 1;
  } catch {
    return false;
  }
}
