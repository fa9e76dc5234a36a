import { Failure } from '../../shell/errors.ts';
import { formatTime } from '../../shell/format.ts';
import type { Options } from '../../shell/options.ts';
import { plural, splitLines } from '../../shell/text.ts';
import { type Commit, type Person, type Repository, short, subjectOf } from './repository.ts';

const DATE_FORMATS: Record<string, string> = {
  default: '%a %b %-d %T %Y %z',
  short: '%F',
  iso: '%F %T %z',
  'iso-strict': '%FT%T%:z',
  rfc: '%a, %-d %b %Y %T %z',
  unix: '%s',
};
const DATE_LETTERS: Record<string, string> = {
  i: 'iso',
  I: 'iso-strict',
  s: 'short',
  t: 'unix',
  r: 'relative',
  D: 'rfc',
};
/** The lines about people in each of git's named formats. */
const BYLINES = new Map([
  ['short', 'Author: %an <%ae>'],
  ['medium', 'Author: %an <%ae>\nDate:   %ad'],
  ['full', 'Author: %an <%ae>\nCommit: %cn <%ce>'],
  ['fuller', 'Author:     %an <%ae>\nAuthorDate: %ad\nCommit:     %cn <%ce>\nCommitDate: %cd'],
]);
const AGES: [unit: string, seconds: number, upTo: number][] = [
  ['second', 1, 90],
  ['minute', 60, 90],
  ['hour', 3600, 36],
  ['day', 86_400, 14],
  ['week', 604_800, 10],
  ['month', 2_592_000, 12],
  ['year', 31_536_000, Infinity],
];

export function dateOf({ timestamp, timezoneOffset }: Person, style = 'default'): string {
  const age = Date.now() / 1000 - timestamp;
  const [unit = '', seconds = 1] = AGES.find(([, size, upTo]) => Math.round(age / size) < upTo) ?? [];
  if (style === 'relative') return `${plural(Math.round(age / seconds), unit)} ago`;
  const format = style.startsWith('format:') ? style.slice('format:'.length) : DATE_FORMATS[style];
  if (format === undefined) throw new Failure(`fatal: unknown date format ${style}`, 128);
  return formatTime(format, new Date(timestamp * 1000), -timezoneOffset);
}

/** The names that point at each commit, as `git log --decorate` lists them. */
export async function decorations(repo: Repository): Promise<Map<string, string[]>> {
  const names = new Map<string, string[]>();
  const add = (oid: string, name: string): unknown => names.set(oid, [name, ...(names.get(oid) ?? [])]);
  const [branch, head] = [await repo.branch(), await repo.ref('HEAD')];
  for (const kind of ['heads', 'remotes', 'tags'] as const) {
    for (const [name, oid] of await repo.refsUnder(kind))
      if (kind !== 'heads' || name !== branch) add(oid, kind === 'tags' ? `tag: ${name}` : name);
  }
  if (head) add(head, branch ? `HEAD -> ${branch}` : 'HEAD');
  return names;
}

function fill(template: string, commit: Commit, names: string, dateStyle: string | undefined): string {
  const fields: Record<string, string> = {
    H: commit.oid,
    h: short(commit.oid),
    T: commit.tree,
    t: short(commit.tree),
    P: commit.parent.join(' '),
    p: commit.parent.map(short).join(' '),
    s: subjectOf(commit),
    b: commit.message.replace(/^.*?(\n\s*\n|$)/s, ''),
    B: commit.message,
    D: names,
    d: names && ` (${names})`,
    f: subjectOf(commit)
      .replace(/[^\w.]+/g, '-')
      .replace(/\.+/g, '.')
      .replace(/^-|[.-]+$/g, ''),
    n: '\n',
    '%': '%',
  };
  function valueOf(placeholder: string): string {
    const [, who, part = ''] = /^([ac])(.)$/.exec(placeholder) ?? [];
    const person = who === 'a' ? commit.author : commit.committer;
    if (placeholder.startsWith('x')) return String.fromCharCode(parseInt(placeholder.slice(1), 16));
    if (placeholder === 'G?') return commit.gpgsig ? 'E' : 'N';
    if (!who) return fields[placeholder] ?? `%${placeholder}`;
    if (/n/i.test(part)) return person.name;
    if (/[el]/i.test(part)) return /l/i.test(part) ? person.email.replace(/@.*/, '') : person.email;
    return dateOf(person, DATE_LETTERS[part] ?? dateStyle);
  }
  return template
    .replace(/(%%)|%C(?:\(.*?\)|red|green|blue|reset)/g, '$1')
    .replace(
      /(?:%([<>])\((\d{1,4})(,trunc)?\))?%(x[\da-fA-F]{2}|[ac][nNeElLdirsItD]|G\?|[^x])/g,
      (_, side: string | undefined, digits = '0', cuts: string | undefined, placeholder: string) => {
        const [value, width] = [valueOf(placeholder), Number(digits)];
        if (cuts && value.length > width) return `${value.slice(0, Math.max(width - 2, 0))}..`;
        return side === '>' ? value.padStart(width) : value.padEnd(width);
      },
    );
}

/** How a commit is shown, and what stands between it, its changes and the next one. */
export function commitLayout(
  options: Options,
  decorated: boolean,
): { head(commit: Commit, names: string): string; between: string; beforeChanges: string } {
  const chosen = options.last('oneline', 'format', 'pretty');
  const format = chosen === 'oneline' ? chosen : (options.get(chosen ?? '') ?? 'medium') || 'tformat:';
  const dateStyle = options.get('date');
  const [id, labels] = [
    chosen === 'oneline' || options.has('abbrev-commit') ? '%h' : '%H',
    decorated ? '%d' : '',
  ];
  if (format === 'oneline')
    return {
      head: (commit, names) => fill(`${id}${labels} %s\n`, commit, names, dateStyle),
      between: '',
      beforeChanges: '',
    };
  const byline = BYLINES.get(format);
  if (byline) {
    const head = (commit: Commit, names: string): string =>
      fill(
        `commit ${id}${labels}\n${commit.parent.length > 1 ? 'Merge: %p\n' : ''}${byline}\n\n`,
        commit,
        names,
        dateStyle,
      ) +
      splitLines(format === 'short' ? commit.message.replace(/\n\s*\n.*/s, '') : commit.message)
        .map((line) => `    ${line}\n`)
        .join('');
    return { head, between: '\n', beforeChanges: '\n' };
  }
  if (!/%|^t?format:/.test(format))
    throw new Failure(
      `fatal: this git has the formats oneline, ${[...BYLINES.keys()].join(', ')} and format:…, not ${format}`,
      128,
    );
  const [template, separates] = [format.replace(/^t?format:/, ''), format.startsWith('format:')];
  const ending = separates || template === '' ? '' : '\n';
  return {
    head: (commit, names) => fill(template, commit, names, dateStyle) + ending,
    between: separates ? '\n' : '',
    beforeChanges: template && '\n',
  };
}
