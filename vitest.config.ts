import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { lessonTypes } from './build/lesson-types.ts';
import { isInSuite } from './test/suites.ts';

const files = readdirSync('test/unit', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.test.ts'))
  .map((path) => `test/unit/${path.replaceAll('\\', '/')}`)
  .filter(isInSuite);

/** The tests in model/ replace `fetch` through their support file. */
const altersGlobals = (file: string): boolean =>
  file.startsWith('test/unit/model/') ||
  /\bvi\.(mock|stub|spyOn|useFake)|fake-indexeddb/.test(readFileSync(file, 'utf8'));

// Loading the source afresh for each file would take a third of the time, so only those that need it do.
const projects = [false, true].map((isolate) => ({
  extends: true as const,
  test: {
    name: isolate ? 'isolated' : 'shared',
    include: files.filter((file) => altersGlobals(file) === isolate),
    isolate,
    sequence: { groupOrder: Number(isolate) },
  },
}));

export default defineConfig({
  cacheDir: '.cache/vite',
  plugins: [lessonTypes()],
  test: { projects, maxWorkers: '100%', testTimeout: 60_000, hookTimeout: 60_000 },
});
