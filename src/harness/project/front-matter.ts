export interface FrontMatter {
  fields: Record<string, unknown>;
  warnings: string[];
}

const BLOCK = /^(\s*)-{3,}[ \t]*\n((?:.*\n)*?)(?:-{3,}|\.{3})[ \t]*(?:\n|$)/;

/** Reads the YAML between the first two `---` lines. Throws, with the reason, where there is none. */
export async function readFrontMatter(text: string): Promise<FrontMatter> {
  const [, before, yaml] = BLOCK.exec(text) ?? [];
  if (yaml === undefined) {
    throw new Error(
      text.trimStart().startsWith('---')
        ? 'Its front matter has no closing --- line.'
        : 'It has no front matter. Start it with a name and a description between two --- lines.',
    );
  }
  const warnings = before ? ['There is blank space before the first ---.'] : [];
  const { parseDocument } = await import('yaml');
  // The failsafe schema leaves `name: 2048` and `name: no` as text.
  const document = parseDocument(yaml, { schema: 'failsafe', logLevel: 'silent' });
  const lenient = fieldsByLine(yaml);
  const fields: unknown = document.errors.length === 0 && document.toJS();
  if (!fields || typeof fields !== 'object' || Array.isArray(fields)) {
    const warning =
      'The front matter is not valid YAML, and was read line by line. Quote any value that holds ": ".';
    return { fields: lenient, warnings: [...warnings, warning] };
  }
  return { fields: { ...fields, ...misread(fields as Record<string, unknown>, lenient) }, warnings };
}

/** YAML takes `[beta]` for a list, and the end of `Fixes issue #12` for a comment. Their author did not. */
function misread(fields: Record<string, unknown>, lenient: Record<string, string>): Record<string, string> {
  const [parsed, written] = [fields.description, lenient.description];
  const wasCut = typeof parsed !== 'string' || written?.startsWith(`${parsed} #`);
  return written && wasCut ? { description: written } : {};
}

/** Each `key:` at the margin starts a field, and all up to the next one is its value. */
function fieldsByLine(yaml: string): Record<string, string> {
  const margin = /^[ \t]*/.exec(yaml)?.[0] ?? '';
  const blocks = yaml.replace(/^#.*/gm, '').split(new RegExp(`^${margin}(?=[\\w-]+ ?:)`, 'm'));
  const pairs = blocks.flatMap((block) => {
    const [, key, value = ''] = /^([\w-]+) ?:(.*)$/s.exec(block) ?? [];
    const text = value
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/^[>|][+-]? /, '');
    return key ? [[key, text.replace(/^(["'])(.*)\1$/, '$2')]] : [];
  });
  return Object.fromEntries(pairs);
}
