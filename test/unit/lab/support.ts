import { readFile } from 'node:fs/promises';
import { historyOf } from '../../../src/harness/log/tree';
import { scriptedModel } from '../../../src/model/scripted';
import { memoryTables } from '../../../src/store/memory';
import { tableStore } from '../../../src/store/table-store';
import { lab } from '../../../src/scripts/lab';
import { carryOut } from '../../../src/workshop/lab/experiment';
import { loadTasks } from '../../../src/workshop/lab/tasks';
import { hostSession } from '../../../src/worker/host-session';
import { diskSandbox } from '../../support/disk-sandbox';
import { pageWith } from '../../support/hosted';

export const tasks = await loadTasks((name) => readFile(`public/lab/${name}`, 'utf8'));
export const task = (id) => tasks.find((each) => each.id === id)!;

/** The product's worker side on stand-in sandboxes. `run` carries an experiment as far as it goes. */
export function bench({ script = lab, info = {}, prices = {} } = {}) {
  const store = tableStore(memoryTables());
  const scripted = scriptedModel(script);
  const model = { ...scripted, info: { ...scripted.info, ...info } };

  async function openSession(id) {
    const sandbox = diskSandbox();
    const entries = await store.readEntries(id);
    const state = { history: entries };
    let listener = () => {};
    const calls = await hostSession({
      id,
      store,
      token: await store.claim(id),
      page: pageWith(prices),
      modelFor: async () => model,
      bootSandbox: async () => sandbox,
      post(update) {
        entries.push(...update.entries);
        listener(Object.assign(state, update.live, { history: historyOf(entries) }));
      },
    });
    const subscribe = (given) => ((listener = given), () => {});
    return { ...calls, state, subscribe, close: () => calls.finish().then(sandbox.dispose) };
  }

  async function run(experiment, { signal = new AbortController().signal, onProgress = () => {} } = {}) {
    const bootSandbox = async () => diskSandbox();
    const rig = { id: experiment.id, tasks, store, prices, signal, openSession, bootSandbox, watch() {} };
    let latest = experiment;
    for await (latest of carryOut(rig, experiment)) onProgress(latest);
    return latest;
  }
  return { store, run };
}
