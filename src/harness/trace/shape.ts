import type { History } from '../log/entry';

export interface Mark {
  id: string;
  role: 'user' | 'assistant' | 'results' | 'system' | 'summary';
  text: string;
}

/** The conversation in shorthand: `U A[c1] R(c1) A`, with N for a notice of the harness and S for a summary. */
export function shapeOf(history: History): Mark[] {
  const numbers = new Map<string, number>();
  const nameOf = (callId: string): string => {
    if (!numbers.has(callId)) numbers.set(callId, numbers.size + 1);
    return `c${numbers.get(callId)}`;
  };
  return history.flatMap((entry): Mark[] => {
    const { id } = entry;
    switch (entry.type) {
      case 'user':
        return [{ id, role: 'user', text: 'U' }];
      case 'assistant': {
        const calls = entry.calls.map((call) => nameOf(call.id)).join(',');
        return entry.purpose === 'step' ? [{ id, role: 'assistant', text: calls ? `A[${calls}]` : 'A' }] : [];
      }
      case 'result':
        return [{ id, role: 'results', text: `R(${nameOf(entry.callId)})` }];
      case 'notice':
        return [{ id, role: 'system', text: 'N' }];
      case 'compaction':
        return [{ id, role: 'summary', text: 'S' }];
      default:
        return [];
    }
  });
}
