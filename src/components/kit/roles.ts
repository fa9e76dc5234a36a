import type { Role } from '../../harness/log/entry';

export const ROLE_NAMES: Record<Role, string> = {
  system: 'System',
  tools: 'Tools',
  user: 'User',
  summary: 'Summary',
  assistant: 'Assistant',
  results: 'Results',
};

/** From the bottom of a bar to its top, as they come in a request. */
export const STACK = Object.keys(ROLE_NAMES) as Role[];
