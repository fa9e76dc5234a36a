import type { Script } from '../model/scripted';
import { planFor, withinStep } from './plan';
import { gistOf, summaryOf } from './summary';

/** Has a script also answer what the harness asks outside the conversation, such as a plan or a summary. */
export function withSideRequests({ script, task }: { script: Script; task?: string }): Script {
  return (conversation) => {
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
    return withinStep(script, conversation);
  };
}
