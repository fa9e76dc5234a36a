import type { TestCounts } from '../log/entry';

/** Each runner's closing lines: the pattern of its passes, then of its failures. */
const SUMMARIES: [passed: RegExp, failed: RegExp][] = [
  // node --test and tape
  [/^[#ℹ] pass +(\d+)/gm, /^[#ℹ] (?:fail|cancelled) +(\d+)/gm],
  // Jest and Vitest
  [/^ *Tests:? .*?(\d+) passed/gm, /^ *Tests:? .*?(\d+) failed/gm],
  // Mocha
  [/^ *(\d+) passing\b/gm, /^ *(\d+) failing\b/gm],
];

/** The counts in a test runner's output, summed if it ran several times. */
export function testCountsIn(output: string): TestCounts | undefined {
  for (const patterns of SUMMARIES) {
    const [passed = [], failed = []] = patterns.map((pattern) => [...output.matchAll(pattern)]);
    if (passed.length + failed.length > 0) return { passed: sum(passed), failed: sum(failed) };
  }
  return undefined;
}

function sum(matches: RegExpMatchArray[]): number {
  return matches.reduce((total, match) => total + Number(match[1]), 0);
}
