import { call, type Reply, type Request } from 'tabwright/lesson';

/** Text that takes up room and says nothing. */
export function filler(characters: number): string {
  const line = 'The team met again and went over the same points as before.\n';
  return line.repeat(Math.ceil(characters / line.length));
}

/** part-1.md, part-2.md and so on. Each ends by naming the next. */
export function report(parts: number, opening = ''): Record<string, string> {
  const files: Record<string, string> = {};
  for (let part = 1; part <= parts; part++) {
    const end = part < parts ? `Continued in part-${part + 1}.md` : 'The end.';
    files[`part-${part}.md`] =
      `${part === 1 ? opening : ''}\n${filler(3300)}${end}`;
  }
  return files;
}

/** A model that follows such a report from part to part. */
export function readOn({ last }: Request): Reply {
  const next = /(?:Read|Continued in) (part-\d+\.md)/.exec(last.text)?.[1];
  if (next) return call('bash', { command: `cat ${next}` });
  if (last.text.includes('The end.')) return 'I have read the whole report.';
  return 'I have lost my place in the report.';
}
