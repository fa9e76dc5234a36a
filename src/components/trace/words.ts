import type { Purpose, Role } from '../../harness/log/entry';
import type { Span } from '../../harness/trace/spans';
import { asObject, parseJson } from '../../model/json';
import { revealed } from '../kit/inert';

export const ROLE_OF: Record<Span['kind'], Role> = {
  run: 'system',
  subagent: 'tools',
  chat: 'assistant',
  tool: 'results',
  approval: 'user',
};

export const STATUS: Record<Span['status'], string> = {
  ok: '',
  error: 'failed',
  denied: 'denied',
  interrupted: 'stopped',
  open: 'under way',
};

const PURPOSES: Record<Purpose, string> = {
  step: 'Model',
  compact: 'Compaction',
  digest: 'Digest',
  distil: 'Distilling',
  drift: 'Drift check',
  plan: 'Planning',
};

/** What a span is, and what it was about. */
export function labelOf(span: Span): { name: string; subject: string } {
  switch (span.kind) {
    case 'run':
      return { name: 'Run', subject: brief(span.task || 'continued') };
    case 'subagent':
      return { name: 'Subagent', subject: brief(span.task) };
    case 'chat':
      return { name: PURPOSES[span.request.purpose], subject: brief(span.request.model.name) };
    case 'tool': {
      const first = Object.values(asObject(parseJson(span.call.arguments))).find(
        (value) => typeof value === 'string',
      );
      const { path, command } = span.result?.details ?? {};
      return { name: brief(span.call.name), subject: brief(path ?? command ?? first ?? '') };
    }
    case 'approval':
      return {
        name: span.approval.by === 'user' ? 'Approval' : 'Policy',
        subject: brief(span.approval.reason),
      };
  }
}

const brief = (text: string): string => revealed(text.slice(0, 160).replace(/\s+/g, ' '));

export function formatCost(dollars: number | undefined): string {
  if (dollars === undefined) return 'unknown';
  if (dollars === 0) return '$0';
  return dollars < 0.0001 ? '<$0.0001' : `$${dollars.toFixed(dollars < 1 ? 4 : 2)}`;
}
