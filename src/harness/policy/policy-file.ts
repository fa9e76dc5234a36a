import * as z from 'zod';
import { shortened } from '../../../common/words';
import { isTractable, PATTERN_LIMITS } from '../../../common/gitignore';
import { messageOf } from '../../../common/errors';
import type { SandboxFiles } from '../../sandbox/sandbox';
import { readText } from '../project/text';
import { Verdict, type Rule } from './rule';

export const POLICY_FILE = 'policy.json';
export const POLICY_NAMES = [POLICY_FILE, 'Policy.json', 'POLICY.json', 'POLICY.JSON'];

/** `ignored` are its allow rules: a project may tighten the user's policy, never loosen it. */
export type PolicyFile = { rules: Rule[]; ignored: Rule[] } | { problem: string };

/** Each is held against every call. */
const MAX_RULES = 1000;

/** Strict, since a misspelt key would otherwise switch a rule off in silence. */
const pattern = z.string().trim().min(1).refine(isTractable, PATTERN_LIMITS).optional();
const Contents = z.strictObject({
  $schema: z.string().optional(),
  rules: z
    .array(
      z.strictObject({
        effect: z.string().trim().toLowerCase().pipe(Verdict),
        tool: pattern,
        path: pattern,
        command: pattern,
        reason: z
          .string()
          .nullish()
          .transform((reason) => reason ?? undefined),
      }),
    )
    .max(MAX_RULES)
    .default([]),
});

/** AWS, Google Cloud, Azure and container tools keep files of their own under this name. */
const FOREIGN_KEYS = ['Statement', 'bindings', 'policyRule', 'transports'];

export function parsePolicyFile(text: string): PolicyFile {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    return { problem: `it is not JSON, which has no comments or trailing commas (${messageOf(error)})` };
  }
  const keys = Object.keys(json ?? {});
  if (!keys.includes('rules') && FOREIGN_KEYS.some((key) => keys.includes(key)))
    return { rules: [], ignored: [] };

  const parsed = Contents.safeParse(json);
  if (!parsed.success) {
    const faults = parsed.error.issues.map(
      ({ path, message }) => `${z.core.toDotPath(path) || 'top level'}: ${shortened(message, 200)}`,
    );
    return { problem: faults.slice(0, 3).join('; ') };
  }
  const { rules } = parsed.data;
  return {
    rules: rules.filter((rule) => rule.effect !== 'allow'),
    ignored: rules.filter((rule) => rule.effect === 'allow'),
  };
}

/** Undefined when the project has none. */
export async function readPolicyFile(files: SandboxFiles): Promise<PolicyFile | undefined> {
  const nodes = await Promise.all(POLICY_NAMES.map((name) => files.read(name)));
  const name = POLICY_NAMES.find((_, index) => nodes[index]);
  if (!name) return undefined;
  const text = await readText(files, name);
  return text === undefined ? { problem: 'it is not a file' } : parsePolicyFile(text);
}
