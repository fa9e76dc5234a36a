import { findFrontMatter } from '../../../common/front-matter';

export interface FrontMatter {
  fields: Record<string, unknown>;
  warnings: string[];
}

/** Reads the YAML between the first two `---` lines. Throws, with the reason, where there is none. */
export async function readFrontMatter(text: string): Promise<FrontMatter> {
  const found = findFrontMatter(text);
  if (!found)
    throw new Error('It has no front matter. Start it with a name and a description between two --- lines.');
  if ('problem' in found) throw new Error(found.problem);
  const { opening, yaml } = found;
  const warnings = opening.startsWith('-') ? [] : ['There is blank space before the first ---.'];
  const lenient = fieldsByLine(yaml);
  const fields = await parseYaml(yaml);
  if (!fields || typeof fields !== 'object' || Array.isArray(fields)) {
    const warning =
      'The front matter is not valid YAML, and was read line by line. Quote any value that holds ": ".';
    return { fields: lenient, warnings: [...warnings, warning] };
  }
  return { fields: { ...fields, ...misread(fields as Record<string, unknown>, lenient) }, warnings };
}

async function parseYaml(yaml: string): Promise<unknown> {
  const { parseDocument } = await import('yaml');
  try {
    // The failsafe schema leaves `name: 2048` and `name: no` as text.
    const document = parseDocument(yaml, { schema: 'failsafe', logLevel: 'silent' });
    return document.errors.length === 0 ? document.toJS() : undefined;
  } catch {
    // Deep nesting throws, and so does `*bold*`, which YAML takes for an alias.
    return undefined;
  }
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
