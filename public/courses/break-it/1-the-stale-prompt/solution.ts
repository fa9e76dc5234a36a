import type { Facts, Section } from 'tabwright';

export function prompt(facts: Facts): Section[] {
  const tools = facts.tools.map(
    (tool) => `- ${tool.name}: ${tool.description}`,
  );
  return [
    { name: 'role', text: 'You are a coding agent. Answer briefly.' },
    { name: 'tools', text: `Your tools:\n${tools.join('\n')}` },
  ];
}
