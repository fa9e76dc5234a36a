import type { Facts, Section } from 'tabwright';

export function prompt({ instructions }: Facts): Section[] {
  let text = 'You help with code.';
  for (const file of instructions)
    text += `\n<rules from="${file.path}">\n${file.text}</rules>`;
  return [{ name: 'everything', text }];
}
