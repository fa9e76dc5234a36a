import type { Api } from '../../common/model-apis';
import type { JsonObject, StreamEvent, WireBody } from './model';

export interface Exchange {
  api: Api;
  signal: AbortSignal;
  /** Answers true when this was the stream's last event. */
  onChunk(chunk: JsonObject): boolean;
  /** Any sign of life, a comment too. */
  onActivity(): void;
  onEvent?(event: StreamEvent): void;
}

/**
 * Carries one request to a model, over HTTP or inside the tab. 'cut' means that the stream ended
 * without saying that it was done. Rejects with a `ServerFailure` or a `ModelError`.
 */
export type Transport = (body: WireBody, exchange: Exchange) => Promise<'done' | 'cut'>;
