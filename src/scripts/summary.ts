// A script cannot read prose, so its summary is a list of results that it can read back.
import { clamp } from '../harness/context/clamp';
import { SUMMARY_HEADING } from '../harness/tokens';
import { testCountsIn } from '../harness/verify/test-counts';
import type { Message } from '../model/model';

const OPENING =
  'A script wrote this summary. It keeps what each call gave, and of a test run only the score.';
const MAX_RESULT = 3_000;
const RESULT_LINE = /^- (\w+): (".*")$/gm;

export interface Result {
  name: string;
  text: string;
}

export function gistOf(result: string): string {
  const counts = testCountsIn(result);
  return counts ? `# pass ${counts.passed}\n# fail ${counts.failed}` : clamp(result, MAX_RESULT);
}

/** Summarizes a transcript, which may start with the summary so far. */
export function summaryOf(transcript: string): string {
  const [earlier = '', ...lines] = transcript.split(/^(?=(?:user|assistant|call|result): )/m);
  const names = lines.flatMap((line) => /^call: (\w+)/.exec(line)?.[1] ?? []);
  const results = lines
    .filter((line) => line.startsWith('result: '))
    .map((line) => gistOf(line.replace(/^result: |\n$/g, '')))
    .map((gist, index) => `- ${names[index]}: ${JSON.stringify(gist)}`);
  return [OPENING, ...(earlier.match(RESULT_LINE) ?? []), ...results].join('\n');
}

/** The results that a message holds: a call's own, or those in a summary. */
export function resultsIn(message: Message): Result[] {
  if (message.role === 'tool') return [message];
  if (message.role !== 'user' || !message.text.startsWith(`${SUMMARY_HEADING}\n${OPENING}`)) return [];
  return [...message.text.matchAll(RESULT_LINE)].map(([, name = '', text = '']) => ({
    name,
    text: String(JSON.parse(text)),
  }));
}
