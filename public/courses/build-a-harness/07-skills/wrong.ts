import type { Facts, Section } from 'tabwright';

// Works, and pays for every skill at every step.
export function prompt(facts: Facts): Section[] {
  return facts.skills.map(({ name, text }) => ({ name, text }));
}
