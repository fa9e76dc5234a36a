/**
 * Every test file is in one of two suites. `npm test` runs the quick one, which must leave it under five minutes,
 * and `npm run test:slow` the other. They name theirs in TEST_SUITE; a runner that is started by hand takes any file.
 */

const SLOW_UNIT = [
  'cli/live-class',
  'harness/verify',
  'lab/bench',
  'lab/improve',
  'lab/judge',
  'packages/pip',
  'projects/git-history',
  'projects/mixed-sessions',
  'shell/git-index',
  'shell/like-bash',
  'tools/commands',
  'worker/gallery',
  'worker/scripted-requests',
];

const QUICK_BROWSER = ['demo', 'home', 'key', 'network-guard', 'policy'];

export function isInSuite(file: string): boolean {
  const [, kind, name = ''] = /test\/(unit|browser)\/(.*)\.(?:test|spec)\.ts$/.exec(file) ?? [];
  const isQuick = kind === 'unit' ? !SLOW_UNIT.includes(name) : QUICK_BROWSER.includes(name);
  return [undefined, isQuick ? 'quick' : 'slow'].includes(process.env.TEST_SUITE);
}
