import { messageOf } from '../../../common/errors';
import { isStep } from '../../harness/log/tree';
import { bootSandbox } from '../../sandbox/boot';
import { openStore } from '../../store/open';
import { loadPrices } from '../../store/settings/prices';
import { openSession } from '../../worker/client';
import type { SessionState } from '../../worker/session';
import { carryOut, newComparison, sessionsOf } from '../../workshop/lab/experiment';
import { keep, newRound } from '../../workshop/lab/improve';
import * as notebook from '../../workshop/lab/notebook';
import { PRESETS } from '../../workshop/lab/presets';
import type { Experiment, Round, Setup, SideIndex } from '../../workshop/lab/records';
import type { Task } from '../../workshop/lab/tasks';
import { toast } from '../kit/toast.svelte';

interface Running {
  id: string;
  stop: AbortController;
  /** What the present run is doing. */
  status: string;
}

/** The bench's state, and all that can be done there. One experiment runs at a time. */
export class Bench {
  readonly tasks: Task[];
  setup: Setup;
  /** Newest first. */
  experiments = $state.raw(notebook.loadExperiments());
  running = $state.raw<Running>();
  /** Why an experiment ended early. */
  problem = $state.raw<{ id: string; message: string }>();
  unsaved = $state(false);

  readonly comparisons = $derived(this.experiments.filter((each) => each.kind === 'comparison'));
  readonly rounds = $derived(this.experiments.filter((each) => each.kind === 'round'));

  constructor(tasks: Task[]) {
    this.tasks = tasks;
    const all = tasks.map(({ id }) => id);
    const saved = notebook.loadSetup() ?? { sides: PRESETS[0].sides, tasks: all, repeats: 1 };
    this.setup = $state.raw({ ...saved, tasks: all.filter((id) => saved.tasks.includes(id)) });
  }

  change(change: Partial<Setup>): void {
    this.setup = { ...this.setup, ...change };
    this.unsaved = !notebook.saveSetup(this.setup);
  }

  compare(): Promise<void> {
    return this.run(newComparison(this.setup));
  }

  improve(side: SideIndex): Promise<void> {
    return this.run(newRound(this.setup, side, this.tasks, this.rounds));
  }

  async run(experiment: Experiment): Promise<void> {
    if (this.running) return;
    const { id } = experiment;
    const stop = new AbortController();
    this.running = { id, stop, status: 'Starting' };
    this.problem = undefined;
    this.#save(experiment);
    try {
      const rig = {
        id,
        tasks: this.tasks,
        store: await openStore(),
        prices: loadPrices(),
        signal: stop.signal,
        openSession,
        bootSandbox: () => bootSandbox('embedded'),
        watch: (state: SessionState) => void (this.running = { id, stop, status: statusOf(state) }),
      };
      for await (const next of carryOut(rig, experiment)) this.#save(next);
    } catch (error) {
      if (!stop.signal.aborted) this.problem = { id, message: messageOf(error) };
    } finally {
      this.running = undefined;
    }
  }

  stop(): void {
    this.running?.stop.abort();
  }

  answer(round: Round, answer: NonNullable<Round['answer']>): void {
    if (answer === 'kept') this.change(keep(this.setup, round));
    this.#save({ ...round, answer });
  }

  async remove(experiment: Experiment): Promise<void> {
    const store = await openStore();
    const sessions = await sessionsOf(experiment, store);
    await Promise.all(sessions.map((id) => store.trashSession(id)));
    notebook.removeExperiment(experiment.id);
    this.experiments = this.experiments.filter(({ id }) => id !== experiment.id);

    const undo = async (): Promise<void> => {
      await Promise.all(sessions.map((id) => store.restoreSession(id)));
      this.#save(experiment);
    };
    toast(`Deleted the ${experiment.kind} and its runs.`, { action: { label: 'Undo', run: undo } });
  }

  /** Another tab has written. */
  reread(): void {
    if (!this.unsaved) this.experiments = notebook.loadExperiments();
  }

  #save(experiment: Experiment): void {
    const others = this.experiments.filter(({ id }) => id !== experiment.id);
    this.experiments = [experiment, ...others].sort((a, b) => b.created - a.created);
    this.unsaved = !notebook.saveExperiment(experiment);
  }
}

function statusOf({ record, history, streaming }: SessionState): string {
  const { status } = streaming ?? {};
  if (status?.type === 'retry') return `${record.title} · ${status.reason}`;
  if (status?.type === 'progress') return `${record.title} · ${status.text}`;
  const ended = history.at(-1)?.type === 'stop';
  return `${record.title} · ${ended ? 'judging' : `step ${history.filter(isStep).length + 1}`}`;
}
