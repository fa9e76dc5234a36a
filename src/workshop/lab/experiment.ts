import { randomId } from '../../../common/id';
import type { Store } from '../../store/store';
import { findingOf, improve } from './improve';
import type { Comparison, Experiment, Setup } from './records';
import { runTrials, trialsIn } from './trials';
import { projectPrefix, type Rig } from './unattended';

export function newComparison(setup: Setup): Comparison {
  if (setup.tasks.length === 0) throw new Error('Choose at least one task.');
  return { ...setup, kind: 'comparison', id: randomId(), created: Date.now(), trials: [] };
}

/** Starts an experiment, or goes on with one that was stopped. It gives the experiment after each run. */
export async function* carryOut(rig: Rig, experiment: Experiment): AsyncGenerator<Experiment> {
  if (experiment.kind === 'round') return yield* improve(rig, experiment);
  for await (const trials of runTrials(rig, experiment, experiment.trials)) yield { ...experiment, trials };
}

export function isFinished(experiment: Experiment): boolean {
  if (experiment.kind === 'comparison') return experiment.trials.length >= trialsIn(experiment);
  return Boolean(experiment.refusal ?? findingOf(experiment));
}

/** Found by their project, so that a run which a reload cut short is among them. */
export async function sessionsOf({ id }: Experiment, store: Store): Promise<string[]> {
  const all = await store.listSessions();
  return all
    .filter(({ origin, project }) => origin === 'lab' && project.startsWith(projectPrefix(id)))
    .map((session) => session.id);
}
