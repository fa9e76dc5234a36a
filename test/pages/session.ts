import { lastOf } from '../../src/harness/log/tree';
import { endpointFromUrl } from '../../src/model/endpoint';
import { createSession } from '../../src/projects/new-session';
import { openStore } from '../../src/store/open';
import { openSession } from '../../src/worker/client';
import { file } from '../support/files';

/** One run of the whole product but its interface: worker, IndexedDB and embedded sandbox. */
window.runSession = async ({ url, files }) => {
  const endpoint = { ...endpointFromUrl(url, 'm'), contextWindow: 10_000_000 };
  const { id } = await createSession(await openStore(), {
    project: 'bench',
    origin: 'folder',
    files: Object.entries(files).map(([path, text]) => file(path, text)),
    settings: {
      runtime: 'embedded',
      maxSteps: 10_000,
      model: { kind: 'endpoint', endpoint: endpoint.id, name: 'm' },
    },
  });
  const session = await openSession(id, { endpoint: { endpoint } });
  await session.send({ text: 'Go.' });
  await session.idle();
  await session.close();
  return lastOf(session.state.history, 'stop').reason;
};
