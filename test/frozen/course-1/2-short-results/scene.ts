import { call, type Report, type Request } from 'tabwright/lesson';

export const scene = { turns: ['Count to 500.'] };

export const model = ({ last }: Request) =>
  last.role === 'user' ? call('bash', { command: 'seq 500' }) : `I got to ${/(\d+)\n\[exit/.exec(last.text)?.[1]}.`;

export const figures = ({ peak }: Report) => ({ 'Largest request': peak });
