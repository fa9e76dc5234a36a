import { readBlobText, type ReadBlob } from '../../harness/log/blob';
import type { Entry } from '../../harness/log/entry';
import { bodyOf } from '../../harness/log/wire-delta';
import { parseJson } from '../../model/json';
import type { WireBody } from '../../model/model';
import { loadProtocol } from '../../model/load-protocol';
import type { Step } from '../ribbon/steps';
import { differenceBetween, optionsOf, partsOf, type Difference, type Part } from './parts';

export interface Inspected {
  id: string;
  body: WireBody;
  parts: Part[];
  /** Against the last call with the same purpose. Absent for the first. */
  change?: Difference & { since: number; options: string[]; compaction?: Step['compaction'] };
}

export async function inspect(
  step: Step,
  steps: Step[],
  entries: readonly Entry[],
  readBlob: ReadBlob,
): Promise<Inspected> {
  async function read({ request }: Step): Promise<Inspected> {
    const body = await bodyOf(request, entries, readBlob);
    const sections = request.sections ? parseJson(await readBlobText(readBlob, request.sections)) : undefined;
    return { id: request.id, body, parts: partsOf(body, sections, await loadProtocol(request.model.api)) };
  }

  const earlier = steps
    .slice(0, step.number - 1)
    .findLast(({ request }) => request.purpose === step.request.purpose);
  // A damaged earlier request costs only the comparison.
  const [now, before] = await Promise.all([read(step), earlier && read(earlier).catch(() => undefined)]);
  if (!earlier || !before) return now;

  const oldOptions = optionsOf(before.body);
  const between = step.request.purpose === 'step' ? steps.slice(earlier.number, step.number) : [];
  const change = {
    ...differenceBetween(before.parts, now.parts),
    since: earlier.number,
    options: optionsOf(now.body).filter((option) => !oldOptions.includes(option)),
    compaction: between.findLast(({ compaction }) => compaction)?.compaction,
  };
  return { ...now, change };
}
