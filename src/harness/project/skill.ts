import type { Skill } from './project';
import { readFrontMatter } from './front-matter';

const NAME = /^[a-z\d]+(-[a-z\d]+)*$/;
const MAX_NAME = 64;
const MAX_DESCRIPTION = 1024;
const KNOWN_KEYS = ['name', 'description', 'license', 'compatibility', 'metadata', 'allowed-tools'];

/** Loads what it can, and warns of each departure from the Agent Skills format. Throws where nothing can. */
export async function parseSkill(path: string, text: string): Promise<Skill> {
  const [folder = '', file] = path.split('/').slice(-2);
  const { fields, warnings } = await readFrontMatter(text);
  const keys = Object.keys(fields);
  const field = (wanted: string): string => {
    const value = fields[keys.find((key) => key.toLowerCase() === wanted) ?? wanted];
    return typeof value === 'string' ? value.replace(/\s+/g, ' ').trim() : '';
  };

  const description = [...field('description')];
  if (description.length === 0)
    throw new Error('It has no description, so the model could not tell when to use it.');
  const name = field('name');
  const unknown = keys.filter((key) => !KNOWN_KEYS.includes(key));

  const departures: [boolean, string][] = [
    [file !== 'SKILL.md', 'The file should be named SKILL.md.'],
    [!name, 'It has no name, and goes by its folder’s.'],
    [
      !!name && (!NAME.test(name) || name.length > MAX_NAME),
      'A name is up to 64 lower-case letters, digits and single hyphens.',
    ],
    [!!name && name !== folder, `Its name differs from its folder’s, “${folder}”.`],
    [
      description.length > MAX_DESCRIPTION,
      'Its description is longer than 1,024 characters, and was cut there.',
    ],
    [unknown.length > 0, `These keys are not in the format: ${unknown.join(', ')}.`],
    [keys.includes('allowed-tools'), 'allowed-tools is ignored: a skill cannot loosen the policy.'],
  ];
  return {
    name: [...(name || folder)].slice(0, MAX_NAME).join(''),
    description: description.slice(0, MAX_DESCRIPTION).join(''),
    path,
    warnings: [...warnings, ...departures.filter(([departs]) => departs).map(([, warning]) => warning)],
  };
}
