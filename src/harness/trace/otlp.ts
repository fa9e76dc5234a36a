import type { JsonObject } from '../../model/model';
import { blobOf } from '../log/blob';
import { attributesOf, contentOf, CONVENTIONS, nameOf, type Attributes } from './conventions';
import type { Prices } from './cost';
import type { Span } from './spans';

export interface ExportOptions {
  prices: Prices;
  /** Include messages, arguments and results. */
  content: boolean;
}

const KIND = { internal: 1, client: 3 };
const STATUS = { unset: 0, error: 2 };

/** OTLP's JSON, one trace for each run. Ids come from the log, so a second export names the same spans. */
export function toOtlp(runs: Span[], options: ExportOptions): JsonObject {
  const spans = runs.flatMap((run) => encode(run, blobOf(`trace ${run.id}`).hash, undefined, options));
  return {
    resourceSpans: [
      {
        resource: { attributes: encodeAttributes({ 'service.name': 'tabwright' }) },
        scopeSpans: [
          {
            scope: { name: 'tabwright' },
            schemaUrl: `https://opentelemetry.io/schemas/${CONVENTIONS}`,
            spans,
          },
        ],
      },
    ],
  };
}

function encode(
  span: Span,
  traceId: string,
  parentSpanId: string | undefined,
  options: ExportOptions,
): JsonObject[] {
  const spanId = blobOf(span.id).hash.slice(0, 16);
  const failed = span.status === 'error' || (span.status === 'denied' && span.kind === 'tool');
  const encoded = {
    traceId,
    spanId,
    ...(parentSpanId && { parentSpanId }),
    name: nameOf(span),
    kind: span.kind === 'chat' ? KIND.client : KIND.internal,
    startTimeUnixNano: nanoseconds(span.start),
    // The log counts whole milliseconds, and Jaeger warns of a span that ends as it starts.
    endTimeUnixNano: nanoseconds(span.end, 1000n),
    attributes: encodeAttributes({
      ...attributesOf(span, options.prices),
      ...(options.content && contentOf(span)),
      'tabwright.status': span.status,
      'error.type': failed ? span.status : undefined,
    }),
    status: { code: failed ? STATUS.error : STATUS.unset },
  };
  return [encoded, ...span.children.flatMap((child) => encode(child, traceId, spanId, options))];
}

/** As a string: the number is past what a double holds exactly. */
const nanoseconds = (milliseconds: number, plus = 0n): string =>
  String(BigInt(Math.round(milliseconds)) * 1_000_000n + plus);

function encodeAttributes(attributes: Attributes): JsonObject[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : [{ key, value: encodeValue(key, value) }],
  );
}

function encodeValue(key: string, value: NonNullable<Attributes[string]>): JsonObject {
  if (typeof value === 'string') return { stringValue: value };
  if (typeof value === 'boolean') return { boolValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map((each) => encodeValue(key, each)) } };
  // An attribute keeps one type, even when a cost happens to be whole.
  return key.endsWith('.usd') ? { doubleValue: value } : { intValue: String(Math.round(value)) };
}
