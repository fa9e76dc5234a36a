import * as z from 'zod';

export const Mode = z.enum(['read-only', 'ask', 'auto-edit', 'auto']);
export type Mode = z.infer<typeof Mode>;

export const Verdict = z.enum(['allow', 'ask', 'deny']);
export type Verdict = z.infer<typeof Verdict>;

/** A rule applies where all of its `tool`, `path` and `command` patterns match. */
export const Rule = z.object({
  effect: Verdict,
  tool: z.string().optional(),
  path: z.string().optional(),
  command: z.string().optional(),
  reason: z.string().optional(),
});
export type Rule = z.infer<typeof Rule>;

/** Such as `deny rm *`, `ask edit_file on src/**` or `allow edits to docs`. */
export function describeRule({ effect, tool, command, path }: Rule): string {
  const lead = tool || command ? 'on ' : effect === 'allow' ? 'edits to ' : '';
  const subject = [tool, command, path && lead + path].filter(Boolean).join(' ');
  return `${effect} ${subject || 'everything'}`;
}
