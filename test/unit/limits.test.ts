import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/sandbox/sandbox';

// In docs/security.md a limit is a link to its file, whose title is its constant, or else the code around it.

const PAGE = readFileSync('docs/security.md', 'utf8');
const LINK = /\[([\d,.]+) ?(\w*)[^\]]*\]\(\.\.\/(src\/\S+) '([^']+)'\)/g;
const STATED = [...PAGE.matchAll(LINK)].map(([, figure, unit, file, title]) => ({
  figure,
  unit,
  file,
  title,
}));

const SCALES = { kB: 2 ** 10, MB: 2 ** 20, GB: 2 ** 30, s: 1000, minute: 60_000, minutes: 60_000 };
const IN_STATED_UNIT = /MEGABYTES|SECONDS|Seconds|_S$|(DEFAULT|LONGEST)_TIMEOUT|run-tests/;

/** Named like a limit, but it tunes our own work or wording, or repeats one that is listed. */
const NOT_ON_INPUT = `
  meter.ts:LONGEST_TICK_MS SpanFacts.svelte:MAX_LENGTH calibrate.ts:MOST_RATIO compact.ts:LONGEST_SUMMARY
  curated.ts:LARGEST_TURN_SHARE digest.ts:LONGEST_DIGEST looping.ts:LONGEST_CYCLE receipt.ts:MOST_SEND_BACKS
  repetition.ts:MAX_PERIOD think-tags.ts:MAX_HELD regex.ts:LONGEST_MATCH_REACH wire.ts:LONGEST_INLINE
  records.ts:MOST_REPEATS report.ts:MOST_RUNS pool.ts:MOST_IDLE workspace.ts:MAX_LINKS keeper.ts:MOST_LINKS
  body.ts:MOST_BYTES_PER_CHARACTER
  need.ts:MOST_SEARCHED_BYTES timers.ts:LONGEST_DELAY run-files.ts:MOST_AT_ONCE assertion-error.ts:MOST_DIFF_LINES
`
  .trim()
  .split(/\s+/);

function valueInCode(file: string, title: string): number | undefined {
  const source = readFileSync(file, 'utf8');
  const [, name, member = ''] = /^([A-Z_]+)(\.\w+)?$/.exec(title) ?? [];
  if (!name)
    return source.includes(title) ? Number(/([\d_]+)\)?$/.exec(title)![1].replaceAll('_', '')) : undefined;
  const [, value] =
    new RegExp(`const ${name}\\b[^=]*= ([^;]*?)( as const| satisfies .*)?;`).exec(source) ?? [];
  return value && new Function('LIMITS', `return (${value})${member}`)(LIMITS);
}

test('each stated limit is the one in the code', () => {
  const wrong = STATED.filter(({ figure, unit, file, title }) => {
    const scale = IN_STATED_UNIT.test(`${file} ${title}`) ? 1 : (SCALES[unit] ?? 1);
    return valueInCode(file, title) !== Number(figure.replaceAll(',', '')) * scale;
  });
  expect(wrong).toEqual([]);
});

test('no figure in the column of limits goes unchecked', () => {
  const rows = PAGE.slice(PAGE.indexOf('\n## Limits')).match(/^\|.*/gm)!;
  expect(rows.filter((row) => /\d/.test(row.split('|')[2].replace(LINK, '')))).toEqual([]);
});

test('each constant that is named like a limit is stated', () => {
  const stated = new Set(STATED.map(({ file, title }) => `${file} ${title.split('.')[0]}`));
  const unstated = readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.(ts|svelte)$/.test(path))
    .map((path) => `src/${path.replaceAll('\\', '/')}`)
    .flatMap((file) =>
      [...readFileSync(file, 'utf8').matchAll(/const ((?:MOST|MAX|LARGEST|LONGEST|DEEPEST)\w*)/g)]
        .filter(([, name]) => !stated.has(`${file} ${name}`))
        .map(([, name]) => `${file.split('/').at(-1)}:${name}`),
    );
  expect(unstated.filter((name) => !NOT_ON_INPUT.includes(name))).toEqual([]);
});
