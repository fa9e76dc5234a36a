import type { TestCounts } from '../log/entry';

interface Summary {
  /** A line that shows that this runner got to its end, even with no test to count. */
  end: RegExp;
  passed: RegExp;
  failed: RegExp;
  /** What failed outside any test, such as a file that did not load. */
  broken?: RegExp;
}

const SUMMARIES: Summary[] = [
  // node --test and tape
  { end: /^[#ℹ] pass +\d/m, passed: /^[#ℹ] pass +(\d+)/gm, failed: /^[#ℹ] (?:fail|cancelled) +(\d+)/gm },
  // Jest and Vitest
  {
    end: /^ *Tests:? +(\d|no tests)|^No test(s| files) found/m,
    passed: /^ *Tests:? .*?(\d+) passed/gm,
    failed: /^ *Tests:? .*?(\d+) failed/gm,
    broken: /⎯ Failed Suites (\d+) ⎯|^ *Errors +(\d+) error/gm,
  },
  // pytest
  {
    end: /^(=+ )?(no tests ran|\d+ (passed|failed|errors?|skipped|deselected|xfailed)\b.*) in [\d.]+s/m,
    passed: /^(?:=+ )?(?:\d+ \w+, )*(\d+) passed\b.* in [\d.]+s/gm,
    failed: /^(?:=+ )?(\d+) failed\b.* in [\d.]+s/gm,
    broken: /^(?:=+ )?(?:\d+ [\w ]+, )*(\d+) errors? in [\d.]+s/gm,
  },
  // Mocha
  { end: /^ *\d+ (passing|failing)\b/m, passed: /^ *(\d+) passing\b/gm, failed: /^ *(\d+) failing\b/gm },
];
/** Jest and Vitest count files too. Each one that failed holds at least one failure. */
const FAILED_FILES = /^ *Test (?:Suites:|Files) .*?(\d+) failed/gm;

/** The counts in a test command's output, summed over its runners. A file that did not load is a failure. */
export function testCountsIn(output: string): TestCounts | undefined {
  const ended = SUMMARIES.filter(({ end }) => end.test(output));
  if (ended.length === 0) return unittestCountsIn(output);
  const total = (...patterns: (RegExp | undefined)[]): number =>
    patterns
      .flatMap((pattern) => (pattern ? [...output.matchAll(pattern)] : []))
      .reduce((sum, [, first, second]) => sum + Number(first ?? second), 0);
  return {
    passed: total(...ended.map(({ passed }) => passed)),
    failed: Math.max(total(...ended.flatMap(({ failed, broken }) => [failed, broken])), total(FAILED_FILES)),
  };
}

/** unittest says how many ran and how many did not pass. Each failing subtest counts as a failure. */
function unittestCountsIn(output: string): TestCounts | undefined {
  const runs = [...output.matchAll(/^Ran (\d+) tests? in [\d.]+s\s+(?:OK|FAILED|NO TESTS RAN)(.*)/gm)];
  if (runs.length === 0) return undefined;
  const counts = { passed: 0, failed: 0 };
  for (const [, ran, details = ''] of runs) {
    const sum = (pattern: RegExp): number =>
      [...details.matchAll(pattern)].reduce((total, [, count]) => total + Number(count), 0);
    counts.passed += Math.max(0, Number(ran) - sum(/=(\d+)/g));
    counts.failed += sum(/(?:\(failures|errors|successes)=(\d+)/g);
  }
  return counts;
}

/** The runtime's own words for what it cannot do. */
const SANDBOX_LIMIT = /\b(this sandbox|the embedded runtime|which the sandbox|denied by the rule)\b/i;

/** The line in which the sandbox says that it, and not the code, is why a command failed. */
export function sandboxLimitIn(output: string): string | undefined {
  return output.split('\n').find((line) => SANDBOX_LIMIT.test(line) && !/\bwarn\b|stand-?s? ?in/i.test(line));
}
