import { AssertionError } from '../builtins/assert/assertion-error.ts';
import { inspect } from '../builtins/inspect.ts';
import type { FailureReport } from './events.ts';

/** Why a test failed: Node's `failureType`, and what was thrown or what we have to say. */
export interface Failure {
  type: string;
  cause: unknown;
}

const WHOLE = { breakLength: Infinity, depth: null };

export function describeFailure({ type, cause }: Failure, colors: boolean): FailureReport {
  const error = cause instanceof Error ? (cause as Error & Record<string, unknown>) : undefined;
  const message = error?.message ?? (typeof cause === 'string' ? cause : inspect(cause, WHOLE));
  const fields: Record<string, unknown> = {
    error: message.trimEnd(),
    code: error?.code ?? 'ERR_TEST_FAILURE',
  };
  if (error && error.name !== 'Error') fields.name = error.name;
  if (error && 'expected' in error && 'actual' in error) {
    Object.assign(fields, { expected: error.expected, actual: error.actual, operator: error.operator });
  }
  const frames = String(error?.stack ?? '').match(/(?<=^ {4}at ).*/gm) ?? [];
  const stack = frames.length > 0 ? ['stack: |-', ...frames.map((frame) => `  ${frame}`)] : [];
  const yaml = [...Object.entries(fields).flatMap(([key, value]) => toYaml(key, value, [])), ...stack];
  const text = inspect(cause, {
    colors,
    breakLength: Infinity,
    customInspect: !(cause instanceof AssertionError),
  });
  return { type, message, yaml, text };
}

function toYaml(key: string, value: unknown, above: unknown[]): string[] {
  const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
  if (value === undefined) return [];
  if (value === null) return [`${key}: ~`];
  if (typeof value === 'string' && value.includes('\n'))
    return [`${key}: |-`, ...indented(value.split(/\r?\n/))];
  if (typeof value !== 'object') return [`${key}: ${inspect(value, WHOLE)}`];
  if (above.includes(value)) return [`${key}: <Circular>`];
  if (value instanceof Date) return [`${key}: ${inspect(value)}`];
  const entries = Object.entries(value instanceof Error ? { ...value, error: value.message } : value);
  return [`${key}:`, ...indented(entries.flatMap(([name, inner]) => toYaml(name, inner, [...above, value])))];
}
