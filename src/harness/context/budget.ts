import { CHARS_PER_TOKEN } from '../../../common/tokens';
import type { ModelInfo } from '../../model/model';

// How a context window is shared out. All of it scales, so that 4,096 tokens are as workable as 200,000.

type Window = Pick<ModelInfo, 'contextWindow' | 'maxOutputTokens'>;

/** The most that a request should hold, in tokens. The rest of the window is for the reply. */
export function requestLimit({ contextWindow, maxOutputTokens }: Window): number {
  const forReply = Math.max(Math.min(contextWindow / 4, 16_000), maxOutputTokens ?? 0);
  return Math.floor(contextWindow - Math.min(forReply, contextWindow / 2));
}

/** The most that one result may hold, in characters, when `count` of them arrive together. */
export function resultLimit({ contextWindow }: Window, count: number): number {
  const tokens = Math.min(contextWindow * 0.15, (contextWindow * 0.25) / count, 7_500);
  return Math.floor(Math.max(tokens, 60) * CHARS_PER_TOKEN);
}

/** The most that a project's instructions may add to the system prompt, in characters. */
export function instructionsLimit({ contextWindow }: Window): number {
  return Math.floor(Math.min(contextWindow * 0.125, 10_000) * CHARS_PER_TOKEN);
}
