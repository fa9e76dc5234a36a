import { shortened } from '../../common/words';
import type { Entry, EntryOf } from '../harness/log/entry';
import { say } from './terminal';

const LINE_LENGTH = 120;

/** Tells the user, on stderr, of one entry of a run. The answer and the ending are left to `run`. */
export function showProgress(entry: Entry): void {
  switch (entry.type) {
    case 'assistant':
      if (entry.purpose !== 'step' || entry.calls.length === 0) return;
      if (entry.text.trim()) say(entry.text.trim(), 'dim');
      for (const call of entry.calls) say(`> ${call.name} ${oneLine(subjectOf(call.arguments))}`.trimEnd());
      return;
    case 'result':
      return say(`  ${outcomeOf(entry)}`, entry.status === 'ok' ? 'dim' : 'yellow');
    case 'notice':
      return say(`harness: ${oneLine(entry.text)}`, 'dim');
    case 'warning':
      return say(`harness: ${entry.text}`, 'yellow');
    case 'compaction':
      return say(`harness: Summarized the conversation at ${entry.tokensBefore} tokens.`, 'dim');
    default:
      return;
  }
}

function subjectOf(json: string): string {
  try {
    const values = JSON.parse(json);
    return String(
      values.command ?? values.path ?? Object.values(values).find((v) => typeof v === 'string') ?? '',
    );
  } catch {
    return '';
  }
}

function outcomeOf({ tool, status, text, details: { tests, exitCode } }: EntryOf<'result'>): string {
  if (tests) return `${tool}: ${tests.passed} passed, ${tests.failed} failed`;
  if (exitCode !== undefined) return `${tool}: exit code ${exitCode}`;
  return status === 'ok' ? `${tool}: ok` : `${tool}: ${status}. ${oneLine(text)}`;
}

const oneLine = (text: string): string => shortened(text.trim().replace(/\s+/g, ' '), LINE_LENGTH);
