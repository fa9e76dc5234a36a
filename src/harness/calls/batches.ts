import type { ToolCall } from '../../model/model';
import type { Run } from '../run';

/** Neighbouring calls that only read share a batch. Any other call is a batch of its own, so order holds. */
export function batchesOf(calls: ToolCall[], run: Pick<Run, 'tools' | 'parallelReads'>): ToolCall[][] {
  const canShare = (call: ToolCall): boolean =>
    run.parallelReads &&
    run.tools.some(({ name, effect, alone }) => name === call.name && effect === 'read' && !alone);

  const batches: ToolCall[][] = [];
  for (const call of calls) {
    const open = batches.at(-1);
    if (open?.every(canShare) && canShare(call)) open.push(call);
    else batches.push([call]);
  }
  return batches;
}
