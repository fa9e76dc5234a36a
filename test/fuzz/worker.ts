import { writeFileSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { Random } from '../support/random';
import { faultOf } from './judge';
import type { Target } from './target';

// Feeds one target its inputs, from a given number on. main.js watches from outside, as a hang cannot report itself.

const { name, seed, first, last, saveTo, counters } = workerData;
const [CURRENT, READ, REFUSED] = [0, 1, 2];
const target: Target = (await import(`./targets/${name}.ts`)).default;

for (let number = first; number <= last; number++) {
  const input = target.make(new Random(Math.imul(seed, 0x85ebca6b) + number));
  if (saveTo) writeFileSync(saveTo, input instanceof Uint8Array ? input : JSON.stringify(input));
  Atomics.store(counters, CURRENT, number);
  try {
    await target.read(input);
    counters[READ]++;
  } catch (error) {
    const fault = faultOf(error);
    if (!fault) counters[REFUSED]++;
    else parentPort!.postMessage({ number, fault, message: String(error), stack: error.stack });
  }
}
