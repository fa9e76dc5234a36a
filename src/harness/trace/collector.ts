import * as z from 'zod';
import type { JsonObject } from '../../model/model';

const TIMEOUT_MS = 15_000;

const Receipt = z.object({
  partialSuccess: z
    .object({ rejectedSpans: z.coerce.number().default(0), errorMessage: z.string().default('') })
    .optional(),
});

/** Takes a collector's base address, or that of its traces route. */
export function tracesUrl(address: string): URL {
  const typed = address.trim();
  try {
    const url = new URL(typed.includes('://') ? typed : `http://${typed}`);
    url.pathname = `${url.pathname.replace(/(\/v1\/traces)?\/*$/, '')}/v1/traces`;
    if (/^https?:$/.test(url.protocol)) return url;
  } catch {
    // Reported below.
  }
  throw new Error('That is not an http or https address. It should look like http://localhost:4318.');
}

/** Posts OTLP over HTTP. Rejects, with the cause and the fix, unless every span was taken. */
export async function sendToCollector(address: string, otlp: JsonObject): Promise<void> {
  const url = tracesUrl(address);
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(otlp),
    credentials: 'omit',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((cause: unknown) => {
    throw new Error(
      `${url.host} did not answer. Check that the collector runs, and that its CORS settings allow this page’s origin.`,
      { cause },
    );
  });

  const hint = 'OTLP over HTTP is usually on port 4318.';
  if (!response.ok) throw new Error(`${url.host} answered ${response.status}, and took no spans. ${hint}`);
  // Jaeger's own web page answers 200 to anything.
  if (response.headers.get('Content-Type')?.includes('html')) {
    throw new Error(`${url.host} is a web page, not a collector. ${hint}`);
  }
  const partial = Receipt.safeParse(await response.json().catch(() => ({}))).data?.partialSuccess;
  if (partial?.rejectedSpans) {
    throw new Error(
      `${url.host} rejected ${partial.rejectedSpans} of the spans. ${partial.errorMessage}`.trim(),
    );
  }
}
