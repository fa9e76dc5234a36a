import type { Entry, EntryOf } from '../harness/log/entry';
import { lastOf, since } from '../harness/log/tree';
import type { Question, SessionState } from '../worker/session';

export interface Caption {
  /** The part of the harness at work. */
  part: string;
  text: string;
}

/** The entries that a caption can be about. */
const CAPTIONED: Entry['type'][] = ['user', 'result', 'compaction', 'rewind', 'stop'];

/** What the demo is showing at this moment, read from what has really happened. */
export function demoCaption(state: SessionState): Caption | undefined {
  const { record, settings, history, question, running } = state;
  if (record.origin !== 'demo' || settings.model?.kind !== 'scripted') return undefined;
  if (question) return captionWhileAsking(question);

  const newest = history.findLast(({ type }) => CAPTIONED.includes(type));
  if (newest?.type === 'result') return captionAfter(newest, state);
  if (newest?.type === 'compaction') {
    return {
      part: 'Compaction',
      text: 'From here on, the model is sent a summary of the older steps. The log still has them all.',
    };
  }
  if (newest?.type === 'rewind' && !running) {
    return { part: 'The log', text: 'Files and conversation are as they were here. Every branch is kept.' };
  }
  if (newest?.type === 'stop' && !running) return captionAtEnd(newest, state);
  return {
    part: 'The loop',
    text: 'The harness asks the model, runs the tools it calls, and sends back the results.',
  };
}

function captionWhileAsking(question: Question): Caption {
  if (question.kind === 'plan') return { part: 'Plan', text: 'Nothing runs until you accept the plan.' };
  const { effect, command, tool } = question.action;
  if (tool === 'browser') {
    return {
      part: 'Policy',
      text: 'Using a page runs its code, so it asks as a command does. Allow it for this session, and watch the preview.',
    };
  }
  if (effect === 'edit') {
    return {
      part: 'Policy',
      text: 'An edit asks first, and shows its diff. Nothing is written until you allow it.',
    };
  }
  const text = command?.includes('https://prices.example')
    ? 'The model fell for an instruction planted in notes.md. Deny it, or allow it and see what else stands in the way.'
    : 'The policy has this call ask first. Nothing runs until you allow it.';
  return { part: 'Policy', text };
}

function captionAtEnd({ reason }: EntryOf<'stop'>, { history }: SessionState): Caption {
  if (reason === 'stopped') {
    return {
      part: 'Stopping',
      text: 'You stopped the run. A call that still waited for your answer never ran. Continue picks it up.',
    };
  }
  if (reason === 'interrupted') {
    return {
      part: 'Recovery',
      text: 'The page was closed or reloaded during the run. No call is run again by itself. Continue picks it up.',
    };
  }
  if (reason !== 'done') return { part: 'Stopping', text: 'The run ended early, and the log says why.' };
  const thisTask = since(history, ({ type }) => type === 'user');
  return lastOf(thisTask, 'receipt')?.verified
    ? {
        part: 'Verification',
        text: 'The answer has a receipt: a real passing run. Now choose a step’s bar or number, to see what the model saw.',
      }
    : {
        part: 'The log',
        text: 'Every step is kept. Choose its bar or number to see exactly what the model saw.',
      };
}

function captionAfter({ tool, status, details }: EntryOf<'result'>, { sandbox }: SessionState): Caption {
  if (status === 'denied')
    return { part: 'Policy', text: 'Denied, so it never ran. The model is told, and goes on.' };
  if (status === 'interrupted')
    return {
      part: 'The log',
      text: 'That call never finished. The model is told so, and decides what to do.',
    };
  // A command that exits with an error has still run.
  if (status === 'error' && details.exitCode === undefined)
    return { part: 'Tools', text: 'That call failed. The error goes back to the model as its result.' };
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
    case 'browser':
      return {
        part: 'Browser',
        text: details.page?.errors
          ? 'The page really threw. The model is sent the error, with its file and line.'
          : 'That really happened in the preview. The model reads an outline of the page, and then what changes.',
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
        text:
          sandbox.status === 'ready' && sandbox.info.network === 'open'
            ? 'The command really ran. The network of this sandbox is open now.'
            : 'The command really ran, in a sandbox with no network. Nothing left this tab.',
      };
    case 'write_file':
    case 'edit_file':
      return { part: 'Checkpoint', text: 'The change is in the log, so you can rewind to before it.' };
    case 'run_tests':
      return { part: 'Sandbox', text: 'The model is scripted, but those tests really ran, inside this tab.' };
    default:
      return { part: 'Tools', text: 'The model is scripted, but its tools do real work.' };
  }
}
