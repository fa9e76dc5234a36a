import type { Script } from '../../model/scripted';
import { outOfScript } from '../script-kit';
import { ANSWERS } from './answers';
import { propose } from './propose';
import { solve } from './solve';

/** The lab bench's scripted model. It is told nothing of the settings: it goes by the request alone. */
export const lab: Script = (conversation) => {
  const task = conversation.messages.find(({ role }) => role === 'user')?.text ?? '';
  if (task.includes('Propose ONE change')) return { text: propose(task) };
  const answer = ANSWERS.find(({ topic }) => new RegExp(`\\b${topic}\\b`).test(task));
  if (!answer) return { text: 'I am only a script, and this is not one of the tasks that I know.' };
  return outOfScript(conversation) ?? solve(answer, conversation);
};
