import type { Message, ModelRequest } from '../../model/model';
import type { StepRequest } from '../call-model';
import type { Pressure, Section } from '../pieces';
import type { Run } from '../run';
import { tokensByRole, totalOf } from '../tokens';
import { requestLimit } from './budget';
import { calibrate } from './calibrate';

/** The next request, compacting first if the `compact` piece sees a need. */
export async function buildRequest(
  run: Run,
  demand: Pick<Pressure, 'force' | 'focus'> = {},
): Promise<StepRequest & { tokens: number }> {
  const { log, pieces } = run;
  const sections = await pieces.prompt();
  const opening: ModelRequest = {
    messages: systemMessages(sections),
    tools: run.tools.map((tool) => tool.schema),
  };
  const space = { limit: requestLimit(run.model.info), fixed: totalOf(tokensByRole(opening)) };

  const assemble = async (): Promise<StepRequest & { tokens: number }> => {
    const conversation = await pieces.context(log.history, space);
    const request = { ...opening, messages: opening.messages.concat(conversation) };
    return { ...request, sections, tokens: totalOf(tokensByRole(request)) };
  };

  const request = await assemble();
  const tokens = calibrate(request.tokens, log.history);
  const compaction = await pieces.compact(log.history, { ...space, tokens, ...demand });
  if (!compaction) return request;
  log.append(compaction);
  return assemble();
}

const systemOf = new WeakMap<Section[], Message[]>();

function systemMessages(sections: Section[]): Message[] {
  const text = sections.map((section) => section.text).join('\n\n');
  const messages = systemOf.get(sections) ?? (text ? [{ role: 'system' as const, text }] : []);
  systemOf.set(sections, messages);
  return messages;
}
