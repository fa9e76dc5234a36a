import * as z from 'zod';
import { messageOf } from '../../common/errors';

/** Reads the JSON object in a reply. Models wrap it in fences and remarks, whatever they are told. */
export function readJsonReply<Value>(
  text: string,
  schema: z.ZodType<Value>,
): { ok: true; value: Value } | { ok: false; error: string } {
  const json = text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1);
  if (!json.startsWith('{')) return { ok: false, error: 'There is no JSON object in it.' };
  try {
    const parsed = schema.safeParse(JSON.parse(json));
    return parsed.success
      ? { ok: true, value: parsed.data }
      : { ok: false, error: z.prettifyError(parsed.error) };
  } catch (error) {
    return { ok: false, error: messageOf(error) };
  }
}
