import type { Pieces } from 'tabwright';

// No prompt at all, which shows how much it was contributing.
export const prompt = () => [];

export const policy: Pieces['policy'] = ({ tool }) => ({
  verdict: ['read_file', 'run_tests'].includes(tool) ? 'allow' : 'deny',
  reason: 'Only reading and testing are needed here.',
});

export const admit = (path: string) => !path.startsWith('.');
