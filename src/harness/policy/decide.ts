import { wildcard } from '../../../common/command-pattern';
import { shortened } from '../../../common/words';
import { grantFor } from './grant';
import { catches, permits } from './match';
import { byMode, type Network } from './modes';
import type { Part } from './parts';
import type { Action, Decision } from './policy';
import { describeRule, type Mode, type Rule } from './rule';

export interface Terms {
  mode: Mode;
  rules: Rule[];
  network: Network;
  /** Deny rules that are checked again as each command starts, when its words are known. */
  rechecked(rule: Rule): boolean;
}

/** The strictest answer to any part is the answer to the whole. */
export function decide(action: Action, parts: Part[], terms: Terms): Decision {
  const decisions = [
    ...byWholeLine(action, terms),
    ...parts.map((part) => decidePart(action.tool, part, terms)),
  ];
  const denial = decisions.find(({ verdict }) => verdict === 'deny');
  if (denial) return denial;

  const questions = decisions.filter(({ verdict }) => verdict === 'ask');
  const { grant: _, ...first } =
    questions.find(({ rule }) => rule) ?? questions[0] ?? decisions[0] ?? NOTHING;
  if (questions.length === 0 || questions.some(({ grant }) => !grant)) return first;
  const grants = questions.flatMap(({ grant = [] }) => grant);
  return { ...first, grant: [...new Map(grants.map((rule) => [JSON.stringify(rule), rule])).values()] };
}

const NOTHING: Decision = { verdict: 'allow', reason: 'This does nothing.' };

/** In order: deny rules, read-only mode, ask rules, what cannot be judged, allow rules, the mode. */
function decidePart(tool: string, part: Part, { mode, rules, network, rechecked }: Terms): Decision {
  const having = (effect: Rule['effect']): Rule[] => rules.filter((rule) => rule.effect === effect);

  const denying = having('deny').find((rule) => catches(rule, tool, part) === 'yes');
  if (denying) return byRule(denying, part.label);

  const usual = byMode(part, mode, network);
  if (usual.verdict === 'deny') return usual;

  const asking = having('ask').find((rule) => catches(rule, tool, part) === 'yes');
  if (asking) return byRule(asking, part.label);

  const undecided = [
    ...having('deny').filter((rule) => !(part.command && rechecked(rule))),
    ...having('ask'),
  ];
  const doubt = undecided.find((rule) => catches(rule, tool, part) === 'maybe');
  if (doubt) {
    const reason = `Only running ${quoted(part.label)} would show whether the rule “${describeRule(doubt)}” applies.`;
    return { verdict: 'ask', reason, rule: doubt };
  }

  if (usual.verdict === 'allow' || mode === 'read-only') return usual;
  const allowing = having('allow').find((rule) => permits(rule, tool, part));
  return allowing ? byRule(allowing, part.label) : { ...usual, grant: grantFor(tool, part) };
}

/** A pattern such as `curl * | sh` spans several commands, so it is held against the line as written. */
function byWholeLine({ tool, command = '' }: Action, { rules }: Terms): Decision[] {
  return rules
    .filter((rule) => rule.effect !== 'allow' && !rule.path && wildcard(rule.tool ?? '*', tool))
    .filter((rule) => rule.command && /[|&;<>]/.test(rule.command) && wildcard(`*${rule.command}*`, command))
    .map((rule) => byRule(rule, command));
}

export function byRule(rule: Rule, label: string): Decision {
  const applies = `The rule “${describeRule(rule)}” applies to ${quoted(label)}.`;
  const reason = rule.reason?.trim();
  return {
    verdict: rule.effect,
    reason: reason ? `${reason.replace(/(?<![.!?])$/, '.')} ${applies}` : applies,
    rule,
  };
}

const quoted = (label: string): string => `\`${shortened(label, 80)}\``;
