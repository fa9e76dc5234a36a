import * as z from 'zod';

/** On bad wifi a request may hang where it should fail. */
const WAIT_MS = 8000;

const Refused = z.object({ error: z.object({ message: z.string() }) });

export class ClassError extends Error {
  /** `status` is absent where no class answered: the network is down, or the server is. */
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

export type Post = <Answer>(
  path: string,
  token: string,
  body: object,
  schema: z.ZodType<Answer>,
) => Promise<Answer>;

/** Talks to the class of the app at that address. It fails only with a `ClassError`. */
export function classAt(app: string): Post {
  return async (path, token, body, schema) => {
    const response = await fetch(new URL(`class/${path}`, app), {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(WAIT_MS),
    }).catch(() => undefined);
    const json: unknown = await response?.json().catch(() => undefined);
    const answer = schema.safeParse(json);
    if (response?.ok && answer.success) return answer.data;
    const refusal = Refused.safeParse(json).data?.error.message;
    if (refusal) throw new ClassError(refusal, response?.status);
    if (response?.status === 404 || response?.status === 405)
      throw new ClassError('No class is being held here. It takes `tabwright serve --host`.', 404);
    throw new ClassError('The class cannot be reached. Check the wifi, and that its server is running.');
  };
}
