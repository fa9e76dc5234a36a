import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { build } from 'vite';

const FOLDER = resolve('.cache/fuzz');
const TARGETS = readdirSync('test/fuzz/targets').map((file) => file.replace('.ts', ''));
/** Of processor time, so that a busy machine makes no false find. */
const INPUT_LIMIT_MS = 2000;
const HEAP_MB = 512;
/** Buffers lie outside the heap. This covers them, and the fuzzer itself. */
const MEMORY_MB = 1536;
/** As in a browser. */
const STACK_MB = 1;

function readOptions() {
  const number = (usual) => ({ type: 'string', default: usual });
  const options = { seconds: number('120'), seed: number('1'), input: number() };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const unknown = positionals.find((name) => !TARGETS.includes(name));
  if (unknown) throw new Error(`There is no target "${unknown}". There are: ${TARGETS.join(', ')}.`);
  const numbers = Object.entries(values).map(([name, given]) => {
    if (!/^\d+$/.test(given)) throw new Error(`--${name} must be a whole number, not "${given}".`);
    return [name, Number(given)];
  });
  return { names: positionals.length > 0 ? positionals : TARGETS, ...Object.fromEntries(numbers) };
}

function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Runs inputs until `until`, or until one of them takes the worker down. */
function runWorker(workerData, until, onFind) {
  const resourceLimits = { maxOldGenerationSizeMb: HEAP_MB, stackSizeMb: STACK_MB };
  const worker = new Worker(`${FOLDER}/worker.js`, { workerData, resourceLimits });
  const { counters, first } = workerData;
  const end = (fault) => {
    clearInterval(watch);
    if (fault) onFind({ number: counters[0], fault });
    void worker.terminate();
  };
  let since = { number: -1 };
  const watch = setInterval(() => {
    const number = Atomics.load(counters, 0);
    if (number < first) return;
    if (number !== since.number && Date.now() > until) return end();
    if (number !== since.number) since = { number, cpu: cpuMs() };
    if (cpuMs() - since.cpu > INPUT_LIMIT_MS) end(`over ${INPUT_LIMIT_MS} ms`);
    else if (process.memoryUsage.rss() > MEMORY_MB * 2 ** 20) end(`over ${MEMORY_MB} MB of memory`);
  }, 50);
  return new Promise((done, fail) => {
    worker.on('message', onFind);
    worker.on('error', (error) =>
      error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? end(`over ${HEAP_MB} MB of heap`) : fail(error),
    );
    worker.on('exit', (code) => {
      // Node's code for a promise that nothing is left to settle.
      end(code === 13 ? 'it never answers' : undefined);
      done();
    });
  });
}

async function fuzz(name, { seconds, seed, input }) {
  const counters = new Int32Array(new SharedArrayBuffer(12));
  const until = Date.now() + seconds * 1000;
  const last = input ?? Infinity;
  const saveTo = input && `${FOLDER}/${name}-${seed}-${input}.input`;
  const timesSeen = new Map();
  let finds = 0;

  function onFind({ number, fault, message = '', stack = '' }) {
    finds++;
    const frames = stack.match(/^ +at .*/gm) ?? [];
    const kind = fault + frames[0];
    timesSeen.set(kind, (timesSeen.get(kind) ?? 0) + 1);
    if (timesSeen.get(kind) > (stack ? 1 : 10)) return;
    console.log(`${name} --seed ${seed} --input ${number}: ${fault}`);
    if (stack)
      console.log([`    ${JSON.stringify(message.slice(0, 200))}`, ...frames.slice(0, 3)].join('\n'));
  }

  for (let first = input ?? 1; first <= last && Date.now() < until; first = counters[0] + 1) {
    await runWorker({ name, seed, first, last, saveTo, counters }, until, onFind);
  }
  if (saveTo) console.log(`The input is in ${saveTo}.`);
  const [, read, refused] = counters;
  return { inputs: read + refused + finds, read, refused, finds };
}

const { names, ...options } = readOptions();
await build({
  configFile: false,
  logLevel: 'warn',
  publicDir: false,
  build: { ssr: 'test/fuzz/worker.ts', outDir: FOLDER, target: 'node20' },
});
const results = {};
for (const name of names) results[name] = await fuzz(name, options);
console.table(results);
process.exitCode = Object.values(results).some(({ finds }) => finds > 0) ? 1 : 0;
