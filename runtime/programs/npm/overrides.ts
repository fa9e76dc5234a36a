import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import type { Overrides } from './graph.ts';
import type { Manifest } from './project.ts';
import { splitSpec } from './releases.ts';

interface Rule {
  parent?: string;
  name: string;
  /** The rule applies only to edges that overlap this range. */
  range: string;
  spec: string;
}

function rulesIn(table: unknown, parent?: string): Rule[] {
  return Object.entries(typeof table === 'object' ? (table ?? {}) : {}).flatMap(([key, value]) => {
    const { name, range } = splitSpec(key.replace(/^\*\*\//, ''));
    const spec: unknown = typeof value === 'string' ? value : Object(value)['.'];
    return [...rulesIn(value, name), ...(typeof spec === 'string' ? [{ parent, name, range, spec }] : [])];
  });
}

/** `catalogs` are pnpm's: ranges by catalog and name, for a `catalog:` in a package.json. */
export function overridesOf(
  table: unknown,
  manifest: Manifest,
  catalogs: Record<string, Record<string, string> | undefined> = {},
): Overrides {
  const own = { ...manifest.devDependencies, ...manifest.optionalDependencies, ...manifest.dependencies };
  const rules = rulesIn(table).map((rule) =>
    rule.spec.startsWith('$') ? { ...rule, spec: own[rule.spec.slice(1)] ?? '*' } : rule,
  );
  return (edge, from) => {
    const catalog = /^catalog:(.*)/.exec(edge.spec)?.[1];
    const spec = (catalog !== undefined && catalogs[catalog || 'default']?.[edge.name]) || edge.spec;
    const matching = rules.filter(
      ({ name, range }) =>
        name === edge.name && (!validRange(range) || !validRange(spec) || intersects(range, spec)),
    );
    const rule = matching.find(({ parent }) => parent === from) ?? matching.find(({ parent }) => !parent);
    // npm applies a nested rule at any depth. We apply it to direct dependencies, and accept its result elsewhere.
    return { ...edge, spec: rule?.spec ?? spec, alternatives: matching.map((other) => other.spec) };
  };
}
