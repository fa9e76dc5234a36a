import { filesOf, loadFiles } from '../../harness/log/files';
import { familyOf } from '../../store/family';
import { asFiles } from '../../sandbox/nodes';
import { judge, type Verdict } from './judge';
import { measure } from './measure';
import type { Side, SideIndex, Trial } from './records';
import type { Task } from './tasks';
import { unattended, type Rig } from './unattended';
import type { History } from '../../harness/log/entry';

export interface Plan {
  sides: readonly [Side] | readonly [Side, Side];
  tasks: string[];
  repeats: number;
}

type Slot = Pick<Trial, 'task' | 'side' | 'repeat'>;

export function trialsIn({ sides, tasks, repeats }: Plan): number {
  return sides.length * tasks.length * repeats;
}

/** Runs what `done` lacks of the plan, one at a time, and gives the longer list after each. */
export async function* runTrials(rig: Rig, plan: Plan, done: Trial[]): AsyncGenerator<Trial[]> {
  let trials = done;
  for (const slot of slotsOf(plan).slice(done.length)) {
    const task = rig.tasks.find(({ id }) => id === slot.task);
    if (!task) throw new Error(`This site no longer has the task "${slot.task}". Start a new comparison.`);
    trials = [...trials, await runTrial(rig, task, plan.sides[slot.side] ?? plan.sides[0], slot)];
    yield trials;
  }
}

/** The sides take turns at going first, so that a warm cache or a slow minute favours neither. */
function slotsOf({ sides, tasks, repeats }: Plan): Slot[] {
  const indexes = sides.map((_, index) => index as SideIndex);
  return Array.from({ length: repeats }, (_, repeat) =>
    tasks.flatMap((task, at) =>
      ((repeat + at) % 2 ? indexes.toReversed() : indexes).map((side) => ({ task, side, repeat })),
    ),
  ).flat();
}

function runTrial(rig: Rig, task: Task, { name, settings }: Side, slot: Slot): Promise<Trial> {
  const { store, prices } = rig;
  const start = {
    title: `${task.id}, run ${slot.repeat + 1}: ${name}`,
    files: asFiles(task.files),
    settings: { ...settings, mode: 'auto' as const },
  };
  return unattended(rig, start, async (ask, session) => {
    const history = await ask(task.prompt);
    const [, ...children] = familyOf(session, await store.listSessions());
    const subagents = await Promise.all(children.map(({ id }) => store.readEntries(id)));
    return {
      ...slot,
      session,
      ...measure(history, subagents, prices),
      ...(await verdictOn(rig, task, history)),
    };
  });
}

/** The judge has a sandbox of its own, so nothing that the agent left running can reach it. */
async function verdictOn(rig: Rig, task: Task, history: History): Promise<Verdict> {
  const { changes } = await loadFiles(filesOf(history), rig.store.readBlobs);
  const sandbox = await rig.bootSandbox();
  return judge(task, changes, sandbox, rig.signal).finally(() => sandbox.dispose());
}
