import type { SessionState } from '../../worker/session';

/** For a screen reader: only the moments that need the user, and never each token. */
export function announcementOf({ question, running, history }: SessionState): string {
  if (question?.kind === 'plan') return 'The agent asks you to review its plan.';
  if (question) {
    const { tool, command, paths = [] } = question.action;
    return `The agent asks to use ${tool}: ${command ?? paths.join(', ')}`;
  }
  if (running) return 'The agent is working.';
  const last = history.at(-1);
  if (last?.type !== 'stop') return '';
  return last.reason === 'done' ? 'The agent has finished.' : 'The agent has stopped.';
}
