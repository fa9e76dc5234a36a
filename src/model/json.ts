import { MAX_JSON_DEPTH, readJson } from '../../common/json';
import type { Json, JsonObject } from './model';

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Undefined when the text is not JSON, or nests too deeply. */
export function parseJson(text: string): Json | undefined {
  return readJson(text, MAX_JSON_DEPTH.fromModel) as Json | undefined;
}

// Servers put null, or another type, wherever a value is missing. These read such a field as empty.
export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asText = (value: unknown): string => (typeof value === 'string' ? value : '');
export const asObjects = (value: unknown): JsonObject[] =>
  Array.isArray(value) ? value.filter(isObject) : [];
export const asCount = (value: unknown): number | undefined =>
  typeof value === 'number' && Number.isFinite(value) && value >= 0 ? Math.round(value) : undefined;
