// How long the command line takes from start to exit. Build first, then: node bench/cli.js
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const RUNS = 5;

function medianMs(dir, command) {
  const times = Array.from({ length: RUNS }, () => {
    const started = performance.now();
    execFileSync(process.execPath, ['bin/tabwright.js', 'exec', '--dir', dir, command]);
    return performance.now() - started;
  });
  return Math.round(times.sort((a, b) => a - b)[Math.floor(RUNS / 2)]);
}

const dir = mkdtempSync(join(tmpdir(), 'tabwright-'));
try {
  console.log(`Median of ${RUNS} runs of tabwright exec:`);
  console.log(`echo, empty folder: ${medianMs(dir, 'echo')} ms`);
  console.log(`node -e 0, empty folder: ${medianMs(dir, 'node -e 0')} ms`);
  for (let index = 0; index < 5000; index++) {
    mkdirSync(join(dir, `${index % 100}`), { recursive: true });
    writeFileSync(join(dir, `${index % 100}/${index}.txt`), randomBytes(5243).toString('hex'));
  }
  console.log(`echo, 5,000 files and 50 MB: ${medianMs(dir, 'echo')} ms`);
} finally {
  rmSync(dir, { recursive: true });
}
