import type { Conversation, Script, ScriptedReply } from '../model/scripted';
import { planFor, withinStep } from './plan';
import { gistOf, summaryOf } from './summary';

const CANNOT_READ = 'I am a script and cannot read your words, so I will do the one task that I know.';

/** Has a script also answer what the harness asks outside the conversation, such as a plan or a summary. */
export function withSideRequests({ script, task }: { script: Script; task?: string }): Script {
  return async (conversation) => {
    const { messages, last, tools } = conversation;
    const instruction = messages[0]?.text ?? '';
    if (tools.length === 0) {
      if (last.text.includes('Do not start on the task yet.')) return { text: planFor(last.text, task) };
      if (instruction.startsWith('Summarize this part')) return { text: summaryOf(last.text) };
      if (instruction.startsWith('Summarize this tool output'))
        return { text: `In short:\n${gistOf(last.text)}` };
      if (instruction.startsWith('Write one note')) return { text: last.text };
      if (instruction.startsWith('Judge how far')) return { text: 'A script cannot judge that.' };
    }
    return owningUp(await withinStep(script, conversation), conversation, task);
  };
}

/** Asked for something else from the start, as in a fork, a script would seem to have understood it. */
function owningUp(reply: ScriptedReply, { messages, last }: Conversation, task?: string): ScriptedReply {
  const isFirst = messages.filter(({ role }) => role !== 'system').length === 1;
  // A subagent is given a task of its own, and starts without a word.
  const isAnnounced = reply.text && reply.calls?.length;
  if (!task || !isFirst || last.text.trim() === task || !isAnnounced) return reply;
  return { ...reply, text: `${CANNOT_READ} ${reply.text}` };
}
