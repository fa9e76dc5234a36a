import type { ModelChoice } from '../../harness/settings';
import { toCsv } from '../csv';
import { isEstimated, type Setup, type Trial } from './records';

const HEADINGS = [
  ...['side', 'configuration', 'model', 'task', 'run', 'passed', 'ending', 'steps', 'tokens'],
  ...['tokens_estimated', 'cost_usd', 'seconds', 'wasted_calls', 'wasted_tokens', 'failed_tests', 'session'],
];

/** One row for each run. */
export function csvOf(sides: Setup['sides'], trials: Trial[]): string {
  const rows = trials.map((trial) => [
    'AB'.charAt(trial.side),
    sides[trial.side].name,
    modelOf(sides[trial.side].settings.model),
    trial.task,
    trial.repeat + 1,
    Number(trial.passed),
    trial.ending,
    trial.steps,
    trial.tokens,
    Number(isEstimated(trial, sides)),
    trial.cost ?? '',
    trial.ms / 1000,
    trial.wastedCalls,
    trial.wastedTokens,
    trial.failures.join('; '),
    `session/${trial.session}`,
  ]);
  return toCsv([HEADINGS, ...rows]);
}

const modelOf = (choice: ModelChoice | undefined): string =>
  choice?.kind === 'endpoint' ? choice.name : 'scripted';
