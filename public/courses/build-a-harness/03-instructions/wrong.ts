import type { Facts, Section } from 'tabwright';

// The path is only in the name, which the model never sees.
export function prompt(facts: Facts): Section[] {
  return [
    { name: 'role', text: 'You are a coding agent. Answer briefly.' },
    ...facts.instructions.map(({ path, text }) => ({ name: path, text })),
  ];
}
