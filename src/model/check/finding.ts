import type { Endpoint } from '../endpoint';
import { explain } from '../client/explain';
import { ServerFailure } from '../failure';
import { ModelError, type FailureKind } from '../model';
import { PRESETS } from '../presets';
import { secretsOf, sendsKey } from '../server/headers';
import { findObstacle, type Obstacle } from '../server/reach';

/** One line of a connection check. After a 'warning' the model can still be used. */
export type Finding =
  | { status: 'ok'; message: string }
  | {
      status: 'warning' | 'failure';
      problem: FailureKind | Obstacle['problem'] | 'small-window';
      message: string;
      fix: string;
    };

export type Fault = Exclude<Finding, { status: 'ok' }>;

/** Rethrows whatever is not a failure of the model or its server. */
export async function faultOf(error: unknown, endpoint: Endpoint, key: string | undefined): Promise<Fault> {
  const circumstances = {
    endpoint,
    window: PRESETS[endpoint.preset].window,
    secrets: secretsOf(endpoint, key),
    hasKey: sendsKey(endpoint, key),
  };
  if (!(error instanceof ServerFailure || error instanceof ModelError)) throw error;
  const { kind, message, fix } = error instanceof ServerFailure ? explain(error, circumstances) : error;
  if (kind === 'unreachable' && endpoint.preset !== 'tab') {
    return { status: 'failure', ...(await findObstacle(endpoint, key)) };
  }
  return { status: 'failure', problem: kind, message, fix };
}
