import type { Pieces } from 'tabwright';

export const prompt: Pieces['prompt'] = ({ skills }) =>
  skills.map((skill) => ({
    name: skill.name,
    text: `${skill.description} First read ${skill.path}`,
  }));
