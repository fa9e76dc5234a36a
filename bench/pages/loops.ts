import { openDB } from 'idb';
import { allOf, lastOf } from '../../src/harness/log/tree';
import { endpointFromUrl } from '../../src/model/endpoint';
import { createSession } from '../../src/projects/new-session';
import { DATABASE } from '../../src/store/indexed-db';
import { openStore } from '../../src/store/open';
import { openSession } from '../../src/worker/client';
import { filesFrom } from '../../test/support/files';

const url = new URL('v1', location.href).href;
const channel = new BroadcastChannel('own-times');
const ownTimes = () => new Promise((resolve) => (channel.onmessage = ({ data }) => resolve(data)));

const sessions = new Map();

/** The whole product but its interface: worker, IndexedDB and embedded sandbox. */
async function open(files) {
  const endpoint = { ...endpointFromUrl(url, 'm'), contextWindow: 10_000_000 };
  const model = { kind: 'endpoint', endpoint: endpoint.id, name: 'm' };
  const { id } = await createSession(await openStore(), {
    project: 'bench',
    origin: 'folder',
    files: filesFrom(files),
    settings: { runtime: 'embedded', mode: 'auto', maxSteps: 10_000, model },
  });
  sessions.set(id, await openSession(id, { endpoint: { endpoint } }));
  await until(id, ({ sandbox }) => sandbox.status === 'ready');
  return id;
}

const until = (id, holds) =>
  new Promise((resolve) => sessions.get(id).subscribe((state) => holds(state) && resolve()));

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

window.bench = {
  open,
  close: (id) => sessions.get(id).close(),

  async run(id) {
    const session = sessions.get(id);
    const own = ownTimes();
    await session.send({ text: 'Go.' });
    await session.idle();
    const { history } = session.state;
    const done = allOf(history, 'result').filter(({ status }) => status === 'ok').length;
    const { reason, message } = lastOf(history, 'stop');
    if (reason !== 'done') throw new Error(message);
    return { done, own: await own };
  },

  async runPeer(job) {
    const worker = new Worker('assets/peers.worker.js', { type: 'module' });
    worker.postMessage({ ...job, url });
    await new Promise((resolve, reject) => {
      worker.onmessage = resolve;
      worker.onerror = ({ message }) => reject(new Error(message));
    });
    worker.terminate();
  },

  /** From the edit until its checkpoint is stored. */
  edit: ({ id, path, text }) => timed(() => sessions.get(id).editFiles(filesFrom({ [path]: text }))),

  /** From Stop until the run has ended and that is stored. */
  async stop(id) {
    const session = sessions.get(id);
    await session.send({ text: 'Go.' });
    await until(
      id,
      ({ streaming, output }) => streaming?.text.length > 500 || Object.keys(output).length > 0,
    );
    const milliseconds = await timed(() =>
      Promise.all([session.stop(), until(id, ({ running }) => !running)]),
    );
    return { milliseconds, reason: lastOf(session.state.history, 'stop').reason };
  },

  /** Every key and value in the database. */
  async storedBytes() {
    await openStore();
    const database = await openDB(DATABASE);
    let bytes = 0;
    for (const table of database.objectStoreNames) {
      for (const value of [...(await database.getAllKeys(table)), ...(await database.getAll(table))])
        bytes += value.length ?? JSON.stringify(value).length;
    }
    database.close();
    return bytes;
  },
};
