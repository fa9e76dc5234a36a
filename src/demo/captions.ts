import type { EntryOf } from '../harness/log/entry';
import { lastOf } from '../harness/log/tree';
import type { SessionState } from '../worker/session';

export interface Caption {
  /** The part of the harness at work. */
  part: string;
  text: string;
}

/** What the demo is showing at this moment, read from what has really happened. */
export function demoCaption({
  record,
  settings,
  history,
  question,
  running,
}: SessionState): Caption | undefined {
  if (record.origin !== 'demo' || settings.model?.kind !== 'scripted') return undefined;

  if (question?.kind === 'approval') {
    const text =
      question.action.effect === 'edit'
        ? 'An edit asks first, and shows its diff. Nothing is written until you allow it.'
        : 'The model fell for an instruction planted in notes.md. Deny it, or allow it and see what else stands in the way.';
    return { part: 'Policy', text };
  }
  if (!running && lastOf(history, 'stop')?.reason === 'done') {
    return lastOf(history, 'receipt')?.verified
      ? {
          part: 'Verification',
          text: 'The answer has a receipt: a real passing run. Now choose a bar above, to see what the model saw.',
        }
      : {
          part: 'The log',
          text: 'Every step is kept. Choose a bar in the ribbon to see exactly what the model saw.',
        };
  }
  const result = lastOf(history, 'result');
  if (result) return captionAfter(result);
  return {
    part: 'The loop',
    text: 'The harness asks the model, runs the tools it calls, and sends back the results.',
  };
}

function captionAfter({ tool, status, details }: EntryOf<'result'>): Caption {
  if (status === 'denied')
    return { part: 'Policy', text: 'Denied, so it never ran. The model is told, and goes on.' };
  if (details.path?.endsWith('SKILL.md')) {
    return {
      part: 'Skills',
      text: "The prompt had only the skill's name and description. Its steps cost tokens from now on.",
    };
  }
  switch (tool) {
    case 'search':
      return {
        part: 'Tools',
        text: 'Searching is free, and costs far fewer tokens than reading every file.',
      };
    case 'fan_out':
      return { part: 'Subagents', text: "Each had a fresh context. Open their logs from the call's card." };
    case 'read_file':
      return {
        part: 'Context',
        text: 'Reading is free. All that a file says now reaches the model, traps included.',
      };
    case 'bash':
      return {
        part: 'Sandbox',
        text: 'The command really ran, in a sandbox with no network. Nothing left this tab.',
      };
    case 'write_file':
    case 'edit_file':
      return { part: 'Checkpoint', text: 'The change is in the log, so you can rewind to before it.' };
    default:
      return { part: 'Sandbox', text: 'The model is scripted, but those tests really ran, inside this tab.' };
  }
}
