// MCP allows any JSON Schema. Model endpoints take less, and refuse the whole request for one tool's slip.
// What is loosened here is still checked by the tool's own server.
import { asObject, asObjects, isObject } from '../../model/json';
import type { Json, JsonObject } from '../../model/model';

const MAX_DEPTH = 40;
const CHOICES = ['anyOf', 'oneOf', 'allOf'];
/** Keywords whose value is a schema or a list of them, and those whose value names several. */
const SUBSCHEMAS = [...CHOICES, 'items', 'prefixItems', 'not', 'if', 'then', 'else', 'contains'];
const NAMED_SUBSCHEMAS = ['properties', 'patternProperties', '$defs', 'definitions'];

/** The root must be a plain object's schema, so the properties of its alternatives are gathered into one. */
export function normalizeSchema(schema: JsonObject): JsonObject {
  const { $schema, anyOf, oneOf, allOf, not, enum: values, ...root } = normalize(schema, 0);
  const resolve = (branch: JsonObject): JsonObject => ({ ...definitionOf(branch, root), ...branch });
  const always = [...asObjects(allOf), root].map(resolve);
  const branches = [...[anyOf, oneOf].flatMap(asObjects).map(resolve), ...always];

  const choices = new Map<string, Map<string, Json>>();
  for (const [name, property] of branches.flatMap(({ properties }) => Object.entries(asObject(properties)))) {
    choices.set(name, (choices.get(name) ?? new Map()).set(JSON.stringify(property), property));
  }
  const properties = [...choices].map(([name, variants]) => {
    const [only, ...others] = variants.values();
    return [name, others.length > 0 ? { anyOf: [only, ...others] } : only];
  });
  const required = new Set(
    always.flatMap((branch) => (Array.isArray(branch.required) ? branch.required : [])),
  );
  const { $ref, ...rest } = root;
  return {
    ...rest,
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(required.size > 0 && { required: [...required] }),
  };
}

function definitionOf({ $ref }: JsonObject, root: JsonObject): JsonObject {
  const [, group = '', name = ''] = /^#\/(\$defs|definitions)\/(.+)$/.exec(String($ref)) ?? [];
  return asObject(asObject(root[group])[name]);
}

function normalize(given: Json, depth: number): JsonObject {
  if (!isObject(given) || depth > MAX_DEPTH) return {};
  const inner = (value: Json): JsonObject => normalize(value, depth + 1);
  const schema = { ...given };
  for (const [keyword, value] of Object.entries(given)) {
    if (value === null && keyword !== 'default' && keyword !== 'const')
      Reflect.deleteProperty(schema, keyword);
    else if (SUBSCHEMAS.includes(keyword))
      schema[keyword] = Array.isArray(value) ? value.map(inner) : inner(value);
    else if (keyword === 'additionalProperties' && isObject(value)) schema[keyword] = inner(value);
    else if (NAMED_SUBSCHEMAS.includes(keyword)) {
      schema[keyword] = Object.fromEntries(
        Object.entries(asObject(value)).map(([name, one]) => [name, inner(one)]),
      );
    }
  }

  const types = [schema.type].flat();
  // An older draft's tuple.
  if (Array.isArray(schema.items)) schema.items = schema.items.length > 0 ? { anyOf: schema.items } : {};
  if (types.includes('array')) schema.items ??= {};
  if (types.includes('object')) schema.properties ??= {};
  if (!Array.isArray(schema.required)) delete schema.required;
  else if (schema.properties) {
    const known = asObject(schema.properties);
    schema.required = [...new Set(schema.required)].filter((name) => Object.hasOwn(known, String(name)));
  }
  return schema;
}
