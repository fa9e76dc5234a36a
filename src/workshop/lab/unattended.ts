import type { History } from '../../harness/log/entry';
import { randomId } from '../../../common/id';
import { lastOf } from '../../harness/log/tree';
import type { Settings } from '../../harness/settings';
import { totalOf } from '../../harness/tokens';
import type { Prices } from '../../harness/trace/cost';
import { untilAborted } from '../../model/waiting';
import type { FileChange, Sandbox } from '../../sandbox/sandbox';
import { createSession } from '../../projects/new-session';
import type { Store } from '../../store/store';
import type { Session, SessionState } from '../../worker/session';
import type { Task } from './tasks';

/** Nobody watches these runs, so they are kept where there is no network, and none goes on for ever. */
const FIXED = { runtime: 'embedded', mcpServers: [], rules: [], maxSeconds: 600 } satisfies Partial<Settings>;

/** A request that fills this much of the window may have failed for its size, which is the harness's doing. */
const CROWDED = 0.75;

/** What an experiment needs of the app. */
export interface Rig {
  /** The id of the experiment. */
  id: string;
  tasks: Task[];
  store: Store;
  prices: Prices;
  signal: AbortSignal;
  openSession(id: string): Promise<Session>;
  bootSandbox(): Promise<Sandbox>;
  /** Hears of each change in the session that is running. */
  watch(state: SessionState): void;
}

interface Start {
  title: string;
  files: FileChange[];
  settings: Settings;
}

/** Sends a message, and gives the log once its run has ended. */
export type Ask = (text: string) => Promise<History>;

/** Gives `work` an ordinary session, with nobody to ask for approval. If it throws, the session is dropped. */
export async function unattended<Result>(
  rig: Rig,
  { title, files, settings }: Start,
  work: (ask: Ask, sessionId: string) => Promise<Result>,
): Promise<Result> {
  const { store, signal } = rig;
  signal.throwIfAborted();
  const { id } = await createSession(store, {
    title,
    files,
    settings: { ...settings, ...FIXED },
    origin: 'lab',
    // Sessions of one project share their memory, and no run may learn from another.
    project: projectPrefix(rig.id) + randomId(),
  });

  try {
    const session = await rig.openSession(id);
    const unsubscribe = session.subscribe((state) => {
      rig.watch(state);
      if (state.question) session.answer(state.question.id, { answer: 'deny' }).catch(() => {});
    });
    const ask: Ask = async (text) => {
      await untilAborted(session.send({ text }).then(session.idle), signal);
      const fault = outsideFault(session.state);
      if (fault) throw new Error(fault);
      return session.state.history;
    };
    return await work(ask, id).finally(() => {
      unsubscribe();
      return session.close();
    });
  } catch (error) {
    await store.eraseSession(id).catch(() => {});
    throw error;
  }
}

export const projectPrefix = (experimentId: string): string => `lab-${experimentId}-`;

/** A server that is down, or a full disk, says nothing about the harness and must not count against it. */
function outsideFault({ history, problem }: SessionState): string | undefined {
  if (problem) return problem.message;
  const stop = lastOf(history, 'stop');
  if (stop?.reason !== 'error') return undefined;
  const request = lastOf(history, 'request');
  const answered = request && lastOf(history, 'assistant')?.request === request.id;
  const crowded = request && totalOf(request.tokens) > CROWDED * request.model.contextWindow;
  return answered || crowded ? undefined : [stop.message, stop.fix].filter(Boolean).join(' ');
}
