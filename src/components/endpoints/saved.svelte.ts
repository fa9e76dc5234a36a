import { createSubscriber } from 'svelte/reactivity';
import type { Endpoint } from '../../model/endpoint';
import { defaultEndpoint, listEndpoints, subscribeToEndpoints } from '../../store/settings/endpoints';

const follow = createSubscriber(subscribeToEndpoints);

/** The saved endpoints, as reactive values. */
export const saved = {
  get all(): Endpoint[] {
    follow();
    return listEndpoints();
  },
  get default(): Endpoint | undefined {
    follow();
    return defaultEndpoint();
  },
};
