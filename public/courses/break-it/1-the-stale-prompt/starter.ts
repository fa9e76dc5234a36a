import type { Facts, Section } from 'tabwright';

export function prompt(facts: Facts): Section[] {
  const tools = [
    '- read_file: Read a file or list a folder.',
    '- grep_files: Find text in the project.',
  ];
  return [
    { name: 'role', text: 'You are a coding agent. Answer briefly.' },
    { name: 'tools', text: `Your tools:\n${tools.join('\n')}` },
  ];
}
