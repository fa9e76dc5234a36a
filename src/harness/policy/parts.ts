import { WORKSPACE, type SandboxFiles } from '../../sandbox/sandbox';
import type { Action } from './policy';
import { operandsOf } from './shell/operands';
import { stepsOf, type Step } from './shell/steps';
import { programOf, textOf, type ParsedCommand } from './shell/word';
import { afterCd, touchFinder, type Folders, type Touch } from './touches';

/** An action is judged part by part: `ls && rm x > log` is two commands and an edit. */
export interface Part {
  /** 'unknown' is shell whose meaning shows only when it runs. */
  effect: Action['effect'] | 'unknown';
  /** Names the part in a reason. */
  label: string;
  command?: ParsedCommand;
  page?: Action['page'];
  touches: Touch[];
}

export async function partsOf(action: Action, files: SandboxFiles): Promise<Part[]> {
  const { tool, effect, command, page, paths = [] } = action;
  // An edit reads its file too: whether it matches tells what is in there.
  const accesses: Touch['access'][] = effect === 'read' || page ? ['read'] : ['read', 'write'];
  const touches = paths.flatMap((path) => accesses.map((access) => ({ access, path })));
  const whole: Part = { effect, label: paths[0] ?? tool, touches, ...(page && { page }) };
  if (command === undefined || (effect !== 'command' && effect !== 'tests')) return [whole];

  const parts = await partsOfSteps(stepsOf(command), WORKSPACE, files);
  // The test command is the project's own, so all of it counts as running the tests.
  if (effect === 'tests') return [whole, ...parts.map((part) => ({ ...part, effect }))];
  const needed = parts.filter((part) => !staysAtRoot(part));
  return needed.some((part) => part.effect !== 'read') ? needed : [whole, ...parts];
}

export async function partsOfSteps(steps: Step[], cwd: string, files: SandboxFiles): Promise<Part[]> {
  const find = touchFinder(files);
  const parts: Part[] = [];
  let folders: Folders = [cwd];
  for (const step of steps) {
    if (step.kind === 'unknown') {
      parts.push({ effect: 'unknown', label: step.text, touches: [] });
    } else if (step.kind === 'redirect') {
      const { target: word, access } = step;
      const touches = await find({ word, access, deep: false }, folders);
      parts.push({ effect: access === 'read' ? 'read' : 'edit', label: word.text, touches });
    } else {
      const { command } = step;
      const touches = await Promise.all(operandsOf(command.words).map((operand) => find(operand, folders)));
      parts.push({ effect: 'command', label: textOf(command), command, touches: touches.flat() });
      if (/^(cd|pushd)$/.test(programOf(command.words)))
        folders = afterCd(folders, command.words.slice(1).at(-1));
    }
  }
  return parts;
}

/** Models open many a line with this, and it needs no permission of its own. */
function staysAtRoot(part: Part): boolean {
  return part.command !== undefined && part.label === `cd ${WORKSPACE}`;
}
