import { isNode, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { Fault, lineAt } from '../run/problem';

const FRONT_MATTER = /^(\s*-{3,}[ \t]*\n)((?:.*\n)*?)(?:-{3,}|\.{3})[ \t]*(?:\n|$)/;

/** A markdown file with front matter. */
export interface Document<Fields> {
  fields: Fields;
  body: string;
  /** The line on which `body` starts. */
  bodyLine: number;
  lineOf(...path: PropertyKey[]): number;
}

/** Throws a `Fault` with the line of the first thing that is wrong. */
export function readDocument<Fields>(
  file: string,
  text: string,
  schema: z.ZodType<Fields>,
): Document<Fields> {
  const [block, opening = '', written = ''] = FRONT_MATTER.exec(text) ?? [];
  if (block === undefined) {
    const message = text.trimStart().startsWith('---')
      ? 'The front matter has no closing --- line.'
      : 'It has to start with front matter: its fields between two --- lines.';
    throw new Fault({ file, line: 1, message });
  }

  const lineCounter = new LineCounter();
  const lineFor = (offset: number): number =>
    lineCounter.linePos(offset).line + lineAt(opening, Infinity) - 1;
  // The failsafe schema leaves `title: 2048` and `title: No` as text.
  const yaml = parseDocument(asMeant(written), { schema: 'failsafe', lineCounter, prettyErrors: false });
  const [error] = yaml.errors;
  if (error) {
    const message = `The front matter is not valid YAML: ${error.message}.`;
    throw new Fault({ file, line: lineFor(error.pos[0]), message });
  }

  function lineOf(...path: PropertyKey[]): number {
    const node = yaml.getIn(path, true);
    if (path.length > 0 && isNode(node) && node.range) return lineFor(node.range[0]);
    return path.length > 1 ? lineOf(...path.slice(0, -1)) : 1;
  }

  const fields = schema.safeParse(yaml.toJS() ?? {}, { error: explain });
  if (fields.success)
    return { fields: fields.data, body: text.slice(block.length), bodyLine: lineAt(block, Infinity), lineOf };

  // A misspelt field is also a missing one, and the spelling is the cause.
  const { issues } = fields.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const path = issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : (issue?.path ?? []);
  const message = `${String(path[0] ?? 'The front matter')}: ${issue?.message}`;
  throw new Fault({ file, line: lineOf(...path), message });
}

/** What people write and YAML refuses or misreads: tabs, no-break spaces, `Title:`, and a colon or # inside a title. */
function asMeant(yaml: string): string {
  return yaml
    .replaceAll('\u00a0', ' ')
    .replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length))
    .replace(/^([a-z]+)[ \t]*:[ \t]*/gim, (_, key: string) => `${key.toLowerCase()}: `)
    .replace(
      /^(title|summary): (?!["'].*["'][ \t]*$|[>|][+-]?[ \t]*$)(\S.*)$(?!\n[ \t]+\S)/gm,
      (_, key: string, value: string) => `${key}: ${JSON.stringify(value.trim())}`,
    );
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys') {
    const fields = Object.keys((issue.inst as z.ZodObject).shape).join(', ');
    return `There is no such field. There are: ${fields}.`;
  }
  if (issue.code === 'invalid_value')
    return `${JSON.stringify(issue.input)} is not one of: ${issue.values.join(', ')}.`;
  return issue.input === undefined ? 'This field is missing.' : undefined;
}
