import { asObject, isObject } from '../json';
import type { Json } from '../model';

const UNSUPPORTED = /^(\$schema|(exclusiveM|m)(in|ax)imum|multipleOf|(min|max)(Length|Items))$/;

/** Structured output takes no bounds, and only closed objects. Whoever asked checks the reply anyway. */
export function outputSchema(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(outputSchema);
  if (!isObject(schema)) return schema;
  const entries = Object.entries(schema)
    .filter(([keyword]) => !UNSUPPORTED.test(keyword))
    .map(([keyword, value]) => [
      keyword,
      keyword === 'properties' ? eachProperty(value) : outputSchema(value),
    ]);
  return { ...Object.fromEntries(entries), ...(schema.type === 'object' && { additionalProperties: false }) };
}

const eachProperty = (properties: Json): Json =>
  Object.fromEntries(
    Object.entries(asObject(properties)).map(([name, value]) => [name, outputSchema(value)]),
  );
