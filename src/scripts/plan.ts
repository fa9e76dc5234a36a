// Every example looks, changes and tests, so one plan fits them all.
import type { Conversation, Script, ScriptedReply } from '../model/scripted';
import { ONLY_A_SCRIPT, resultsOf } from './script-kit';

const LOOK = 'Look at the project.';
const CHANGE = 'Make the change.';
const TEST = 'Run the tests, and report.';
const DECLINE = 'Say that I am only a script, written for one task.';

const EDITS = ['edit_file', 'write_file'];

/** The plan for the newest request in a transcript. */
export function planFor(transcript: string, task: string | undefined): string {
  const requests = transcript.match(/^user: (?!\[).*/gm) ?? [];
  const isKnown = requests.at(-1) === `user: ${task}`;
  return JSON.stringify({ steps: isKnown ? [LOOK, CHANGE, TEST] : [DECLINE] });
}

/** Plays the script only as far as the plan's present step goes. */
export async function withinStep(script: Script, conversation: Conversation): Promise<ScriptedReply> {
  const step = presentStep(conversation);
  if (step === undefined) return script(conversation);
  if (step === DECLINE) return { text: ONLY_A_SCRIPT };
  if (![LOOK, CHANGE, TEST].includes(step))
    return { text: 'FAILED: as a script, I can follow only the steps that I wrote.' };

  const next = await script(conversation);
  const names = (next.calls ?? []).map(({ name }) => name);
  const edits = names.some((name) => EDITS.includes(name));
  if (step === LOOK) return edits || names.length === 0 ? { text: 'I have seen enough.' } : next;
  if (step === TEST) return edits ? { text: 'FAILED: the change has not been made yet.' } : next;

  const outcomes = EDITS.flatMap((tool) => resultsOf(conversation.messages, tool));
  const goesOn = edits || (names.length > 0 && outcomes.length === 0);
  if (goesOn) return next;
  const isMade = outcomes.length > 0 && outcomes.every((text) => /^(Edited|Wrote|Created)/.test(text));
  return { text: isMade ? 'The change is made.' : 'FAILED: the change was not made.' };
}

/** The title of the step that the harness last asked for, unless the user has spoken since. */
function presentStep({ messages }: Conversation): string | undefined {
  const briefing = messages.findLast(
    ({ role, text }) => role === 'user' && (!text.startsWith('[Harness]') || /^Do step \d/m.test(text)),
  );
  const number = /^Do step (\d+) now/m.exec(briefing?.text ?? '')?.[1];
  return number && new RegExp(`^${number}\\. (.*)`, 'm').exec(briefing?.text ?? '')?.[1];
}
