/** Reading YAML can take quadratic time. */
const MAX_FRONT_MATTER = 16_000;

const BLOCK = /^(\s*-{3,}[ \t]*\n)((?:.*\n)*?)(?:-{3,}|\.{3})[ \t]*(?:\n|$)/;

/** `block` is all of it, `opening` what comes before the YAML. Undefined where the text starts with none. */
export function findFrontMatter(
  text: string,
): { block: string; opening: string; yaml: string } | { problem: string } | undefined {
  const [block, opening = '', yaml = ''] = BLOCK.exec(text.slice(0, MAX_FRONT_MATTER + 1)) ?? [];
  if (block !== undefined && block.length <= MAX_FRONT_MATTER) return { block, opening, yaml };
  if (!text.trimStart().startsWith('---')) return undefined;
  const within =
    text.length > MAX_FRONT_MATTER ? ` within ${MAX_FRONT_MATTER.toLocaleString('en')} characters` : '';
  return { problem: `The front matter has no closing --- line${within}.` };
}
