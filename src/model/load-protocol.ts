import type { Api } from '../../common/model-apis';
import type { Protocol } from './protocol';

const LOADERS: Record<Api, () => Promise<{ protocol: Protocol }>> = {
  chat: () => import('./chat'),
  responses: () => import('./responses'),
  messages: () => import('./messages'),
};

export async function loadProtocol(api: Api = 'chat'): Promise<Protocol> {
  return (await LOADERS[api]()).protocol;
}
