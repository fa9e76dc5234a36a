import { isNode, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { shortened } from '../../../common/words';
import { findFrontMatter } from '../../../common/front-matter';
import { Fault, lineAt } from '../run/problem';

/** The failsafe schema leaves `title: 2048` and `title: No` as text. */
const YAML_OPTIONS = { schema: 'failsafe', prettyErrors: false, logLevel: 'error' } as const;

const TOO_DEEP = 'The front matter nests too deeply to be read.';
const BAD_ALIAS = 'YAML reads a value that starts with * as an alias, and cannot follow this one. Quote it.';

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
  const found = findFrontMatter(text) ?? {
    problem: 'It has to start with front matter: its fields between two --- lines.',
  };
  if ('problem' in found) throw new Fault({ file, line: 1, message: found.problem });
  const { block, opening } = found;
  const source = asMeant(found.yaml);

  const lineCounter = new LineCounter();
  const lineFor = (offset: number): number =>
    lineCounter.linePos(offset).line + lineAt(opening, Infinity) - 1;
  const orFault = <Value>(work: () => Value, message: string, offset = 0): Value => {
    try {
      return work();
    } catch {
      throw new Fault({ file, line: lineFor(offset), message });
    }
  };
  const yaml = orFault(() => parseDocument(source, { ...YAML_OPTIONS, lineCounter }), TOO_DEEP);
  const [error] = yaml.errors;
  if (error) {
    const message =
      error.code === 'RESOURCE_EXHAUSTION'
        ? TOO_DEEP
        : `The front matter is not valid YAML: ${shortened(error.message, 200)}.`;
    throw new Fault({ file, line: lineFor(error.pos[0]), message });
  }

  function lineOf(...path: PropertyKey[]): number {
    const node = yaml.getIn(path, true);
    if (path.length > 0 && isNode(node) && node.range) return lineFor(node.range[0]);
    return path.length > 1 ? lineOf(...path.slice(0, -1)) : 1;
  }

  const written = orFault<unknown>(() => yaml.toJS(), BAD_ALIAS, source.search(/[\s[{,]\*/) + 1);
  const fields = schema.safeParse(written ?? {}, { error: explain });
  if (fields.success)
    return { fields: fields.data, body: text.slice(block.length), bodyLine: lineAt(block, Infinity), lineOf };

  // A misspelt field is also a missing one, and the spelling is the cause.
  const { issues } = fields.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const path = issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : (issue?.path ?? []);
  const message = `${shortened(String(path[0] ?? 'The front matter'), 80)}: ${issue?.message}`;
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
  if (issue.code === 'invalid_value') {
    const given = typeof issue.input === 'string' ? JSON.stringify(shortened(issue.input, 80)) : 'This';
    return `${given} is not one of: ${issue.values.join(', ')}.`;
  }
  return issue.input === undefined ? 'This field is missing.' : undefined;
}
