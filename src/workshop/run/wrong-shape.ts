import * as z from 'zod';
import { shortened } from '../../../common/words';

/** What a piece must return, and the words for it. */
export interface Shape {
  schema: z.ZodType;
  /** The whole value, as in "a list of messages". */
  whole: string;
  /** One object in it, as in "a message". */
  part?: string;
}

const TYPES: Record<string, string> = {
  array: 'a list',
  boolean: 'true or false',
  number: 'a number',
  object: 'an object',
  record: 'an object',
  string: 'a string',
};

/** One plain sentence on the first thing that is wrong with `value`. `subject` is as in "`context` has to return". */
export function explainWrongShape(subject: string, shape: Shape, value: unknown): string {
  const [issue] = shape.schema.safeParse(value).error?.issues ?? [];
  const path = issue?.path ?? [];
  const found = valueAt(value, path);
  const field = path.at(-1);
  if (!issue || field === undefined) return `${subject} ${shape.whole}, not ${kindOf(found)}.`;
  if (typeof field === 'number' && path.length === 1)
    return `${subject} ${shape.whole}, but item ${field + 1} of the list is ${kindOf(found)}.`;

  const nested = path.slice(0, -1).findLast((key) => typeof key === 'string');
  const part = nested ? `an item of \`${nested}\`` : (shape.part ?? shape.whole);
  const owner = part.replace(/^a/, 'A');
  if (typeof field === 'number') return `${owner} has to be ${wantedBy(issue)}, not ${kindOf(found)}.`;

  const name = `\`${String(field)}\``;
  if (found !== undefined) {
    const given = typeof found === 'string' ? `'${shortened(found, 30)}'` : kindOf(found);
    return `In ${part}, ${name} has to be ${wantedBy(issue)}, not ${given}.`;
  }
  const misnamed = misnamedField(shape.schema, value, path);
  return misnamed
    ? `${owner} has ${name}, not \`${shortened(misnamed, 30)}\`.`
    : `${owner} needs ${name} (${wantedBy(issue)}), and yours is missing or undefined.`;
}

/** The one field that the shape does not know, and whose value would do for the field that is missing. */
function misnamedField(schema: z.ZodType, value: unknown, path: PropertyKey[]): string | undefined {
  const copy = structuredClone(value);
  const owner = valueAt(copy, path.slice(0, -1)) as Record<string, unknown>;
  const known = fieldsOf(schema, path);
  const candidates = Object.keys(owner)
    .filter((key) => !known.includes(key))
    .slice(0, 20)
    .filter((key) => {
      owner[String(path.at(-1))] = owner[key];
      return !schema.safeParse(copy).error?.issues.some((issue) => String(issue.path) === String(path));
    });
  return candidates.length === 1 ? candidates[0] : undefined;
}

/** The fields that are allowed beside the one at `path`. */
function fieldsOf(schema: unknown, path: PropertyKey[]): string[] {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault)
    return fieldsOf(schema.unwrap(), path);
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => fieldsOf(option, path));
  if (schema instanceof z.ZodArray) return fieldsOf(schema.element, path.slice(1));
  if (!(schema instanceof z.ZodObject)) return [];
  return path.length > 1 ? fieldsOf(schema.shape[String(path[0])], path.slice(1)) : Object.keys(schema.shape);
}

function wantedBy(issue: z.core.$ZodIssue): string {
  if (issue.code === 'invalid_type') return TYPES[issue.expected] ?? issue.expected;
  const values = issue.code === 'invalid_value' ? issue.values : 'options' in issue && issue.options;
  // What is left has a message of our own, which is written to fit here.
  if (!Array.isArray(values)) return issue.message;
  const quoted = values.map((value) => `'${String(value)}'`);
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(quoted);
}

function kindOf(value: unknown): string {
  if (value === undefined) return 'undefined';
  // The value came as JSON, which writes all three alike.
  if (value === null) return 'undefined, null or NaN';
  if (typeof value === 'boolean') return String(value);
  return TYPES[Array.isArray(value) ? 'array' : typeof value] ?? typeof value;
}

function valueAt(value: unknown, path: PropertyKey[]): unknown {
  return path.reduce((owner, key) => (owner as Record<PropertyKey, unknown> | undefined)?.[key], value);
}
