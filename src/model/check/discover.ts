import { endpointFromUrl, type Endpoint } from '../endpoint';
import { PRESETS } from '../presets';
import { cleanKey } from '../server/headers';
import { listModels } from '../server/survey';
import { faultOf, type Fault } from './finding';

export interface Discovery {
  /** With its list of models, if the server gave one. */
  endpoint: Endpoint;
  fault?: Fault;
}

// Long enough to answer the browser's question about the local network.
const TIMEOUT = 20_000;

/** Asks a server for its models. Call it from the page, where the browser can ask for permission. */
export async function discover(endpoint: Endpoint, pastedKey: string | undefined): Promise<Discovery> {
  const key = cleanKey(pastedKey);
  try {
    const listed = await listModels({ endpoint, key, signal: AbortSignal.timeout(TIMEOUT) });
    return { endpoint: { ...endpoint, models: [...new Set(listed.map((model) => model.name))] } };
  } catch (error) {
    const fault = await faultOf(error, endpoint, key);
    // Many a server can chat, though it has no list.
    return fault.problem === 'bad-request' || fault.problem === 'dropped'
      ? { endpoint }
      : { endpoint, fault };
  }
}

const USUAL_URLS = Object.values(PRESETS).flatMap((preset) => (preset.kind === 'local' ? preset.urls : []));

/** The servers on the usual local ports, including those that run but turn this page away. */
export async function findLocalServers(urls = USUAL_URLS): Promise<Discovery[]> {
  const all = await Promise.all(urls.map((url) => discover(endpointFromUrl(url, ''), undefined)));
  const found = all.filter(({ endpoint, fault }) =>
    // Ports 8000 and 8080 are as often some other program's, but Ollama's is its own even with no model yet.
    fault
      ? fault.problem === 'cors' || fault.problem === 'auth'
      : endpoint.models.length > 0 || endpoint.preset === 'ollama',
  );
  const blocked = all.filter(
    ({ fault }) => fault?.problem === 'local-network' || fault?.problem === 'mixed-content',
  );
  return found.length > 0 ? found : blocked.slice(0, 1);
}
