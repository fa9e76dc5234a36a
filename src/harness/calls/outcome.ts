import { wellFormed } from '../../../common/encodings';
import type { ToolCall } from '../../model/model';
import { STOPPED } from '../context/turns';
import { messageOf } from '../../../common/errors';
import { blobOf } from '../log/blob';
import type { Details, EntryOf } from '../log/entry';
import type { Run } from '../run';
import type { ToolOutput } from '../tool';

/** How a call ended, before its text is cut to size. */
export interface CallOutcome {
  status: EntryOf<'result'>['status'];
  text: string;
  images?: ToolOutput['images'];
  verbatim?: boolean;
  details?: Details;
  durationMs?: number;
}

/** Where the model can read all of a clamped output. No file lies there: it is read from the log. */
export function outputPath(hash: string): string {
  return `/outputs/${hash.slice(0, 8)}.txt`;
}

export function outcomeOfError(error: unknown, signal: AbortSignal): CallOutcome {
  if (signal.aborted) return { status: 'interrupted', text: STOPPED };
  return { status: 'error', text: messageOf(error) };
}

export async function recordOutcome(
  run: Run,
  call: ToolCall,
  outcome: CallOutcome,
  limit: number,
): Promise<void> {
  const { status, verbatim, details = {}, durationMs = 0 } = outcome;
  const full = wellFormed(outcome.text);
  let text = await run.pieces.clamp({ text: full, verbatim }, limit);

  const whole = text === full ? undefined : blobOf(full);
  if (whole && run.tools.some(({ name }) => name === 'read_file')) {
    text += `\n[All of it is in ${outputPath(whole.hash)}: use read_file with offset and limit.]`;
  }
  const images = (outcome.images ?? []).map(({ bytes, mediaType }) => ({ ...blobOf(bytes), mediaType }));
  run.log.append(
    {
      type: 'result',
      callId: call.id,
      tool: call.name,
      status,
      text,
      whole: whole?.hash,
      ...(images.length > 0 && { images: images.map(({ hash, mediaType }) => ({ hash, mediaType })) }),
      details,
      durationMs,
    },
    [...(whole ? [whole] : []), ...images.map(({ hash, bytes }) => ({ hash, bytes }))],
  );
}
