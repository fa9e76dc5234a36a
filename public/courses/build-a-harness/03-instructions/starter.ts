import type { Facts, Section } from 'tabwright';

/** The system prompt, in named parts. */
export function prompt(facts: Facts): Section[] {
  return [{ name: 'role', text: 'You are a coding agent. Answer briefly.' }];
}
