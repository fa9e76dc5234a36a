import type { Facts, Section } from 'tabwright';

/** The system prompt, in named parts. */
export function prompt(facts: Facts): Section[] {
  const skills = facts.skills.map(
    ({ path, description }) => `- ${path}: ${description}`,
  );
  return [
    { name: 'role', text: 'You are a coding agent. Answer briefly.' },
    ...facts.instructions.map(({ path, text }) => ({
      name: path,
      text: `Instructions from ${path}:\n${text}`,
    })),
    {
      name: 'skills',
      text: `When a skill fits the task, read it first:\n${skills.join('\n')}`,
    },
  ];
}
