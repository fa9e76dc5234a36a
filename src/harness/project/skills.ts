import { messageOf } from '../../../common/errors';
import type { SandboxFiles } from '../../sandbox/sandbox';
import type { Project } from './project';
import { parseSkill } from './skill';
import { readText } from './text';

/** Where two skills have one name, the earlier folder wins. */
export const SKILL_FOLDERS = ['.agents/skills', '.claude/skills'];

type Skills = Pick<Project, 'skills' | 'brokenSkills'>;

/** A skill that cannot load is listed with the reason, and never stops the others. */
export async function readSkills(files: SandboxFiles, paths: string[]): Promise<Skills> {
  const { skills, brokenSkills }: Skills = { skills: [], brokenSkills: [] };
  const texts = new Set<string>();
  for (const home of await skillHomes(files, paths)) {
    const found = paths.filter((path) => path.startsWith(`${home}/`) && /\/skill\.md$/i.test(path));
    if (found.length === 0)
      brokenSkills.push({ path: home, reason: 'A skill is a folder with a SKILL.md in it.' });
    for (const path of found) {
      try {
        const text = await readText(files, path);
        if (text === undefined) throw new Error('It is a link that leads to no file in the project.');
        // Many projects keep a copy for each agent.
        if (texts.has(text)) continue;
        const skill = await parseSkill(path, text);
        const twin = skills.find(({ name }) => name === skill.name);
        if (twin) throw new Error(`${twin.path} has the same name, and is used instead.`);
        texts.add(text);
        skills.push(skill);
      } catch (error) {
        brokenSkills.push({ path, reason: messageOf(error) });
      }
    }
  }
  return { skills, brokenSkills };
}

/** What lies directly in the skill folders, with symlinks followed. */
async function skillHomes(files: SandboxFiles, paths: string[]): Promise<Set<string>> {
  const homes = new Set<string>();
  for (const folder of SKILL_FOLDERS) {
    const prefix = `${(await files.realPath(folder)) ?? folder}/`;
    const names = paths
      .filter((path) => path.startsWith(prefix))
      .map((path) => path.slice(prefix.length).split('/')[0] ?? '');
    for (const name of new Set(names.filter((name) => !/^(\.|_|readme|license|thumbs\.db)/i.test(name)))) {
      homes.add((await files.realPath(prefix + name)) ?? prefix + name);
    }
  }
  return homes;
}
