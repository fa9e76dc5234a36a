import type { Pieces } from 'tabwright';

export const prompt: Pieces['prompt'] = ({ tools }) => [
  { name: 'all', text: `You can call ${tools.map((tool) => tool.name)}.` },
];
