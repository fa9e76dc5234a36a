import type { Runtime, SandboxFiles } from '../../sandbox/sandbox';
import { POLICY_FILE, readPolicyFile } from '../policy/policy-file';
import type { Project } from './project';
import { readInstructions } from './instructions';
import { bearsOnPythonTests } from './python';
import { readSkills, SKILL_FOLDERS } from './skills';
import { findTestCommand, OTHER_LANGUAGES } from './test-command';

/** `paths` is every file outside `node_modules` and `.git`. */
export async function readProject(files: SandboxFiles, paths: string[], runtime: Runtime): Promise<Project> {
  const [instructions, skills, policy] = await Promise.all([
    readInstructions(files, paths),
    readSkills(files, paths),
    readPolicyFile(files),
  ]);
  const tests = await findTestCommand({ files, paths, instructions, runtime });
  return { instructions, ...skills, tests, ...(policy && { policy }) };
}

/** Whether a change to this path calls for reading the project again. Instructions can import any markdown. */
export function affectsProject(path: string): boolean {
  const lower = path.toLowerCase();
  return (
    lower.endsWith('.md') ||
    lower === 'package.json' ||
    lower === POLICY_FILE ||
    OTHER_LANGUAGES.has(lower) ||
    bearsOnPythonTests(path) ||
    SKILL_FOLDERS.some((folder) => `${lower}/`.startsWith(`${folder}/`))
  );
}
