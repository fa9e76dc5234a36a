import { randomId } from '../../../common/id';
import { isStep } from '../../harness/log/tree';
import { DEFAULT_SETTINGS, Settings } from '../../harness/settings';
import { BUILT_IN_TOOLS } from '../../tools/coding-tools';
import { readProposal, withChange } from './proposal';
import type { Round, Setup, Side, SideIndex, Trial } from './records';
import { reportOn, troubledRuns } from './report';
import { ofSide, passRateOf, spreadOf } from './statistics';
import type { Task } from './tasks';
import { runTrials, trialsIn, type Plan } from './trials';
import { unattended, type Rig } from './unattended';

/** Where as many runs pass, a change has to save this share of the tokens. Less could be noise. */
const MIN_SAVING = 0.1;

export interface Finding {
  better: boolean;
  why: string;
}

/** What `earlier` rounds tested on the same configuration is not proposed again. */
export function newRound(setup: Setup, side: SideIndex, tasks: Task[], earlier: Round[]): Round {
  const chosen = tasks.filter(({ id }) => setup.tasks.includes(id));
  const practiceTasks = chosen.filter(({ heldOut }) => !heldOut).map(({ id }) => id);
  const heldOutTasks = chosen.filter(({ heldOut }) => heldOut).map(({ id }) => id);
  if (practiceTasks.length === 0 || heldOutTasks.length === 0)
    throw new Error('Choose at least one practice task and one held-out task.');

  const base = setup.sides[side];
  const tried = earlier.flatMap((round) =>
    round.proposal && sameSettings(round.base, base) && findingOf(round) ? [round.proposal] : [],
  );
  const plan = { side, base, practiceTasks, heldOutTasks, repeats: setup.repeats, tried };
  return { kind: 'round', id: randomId(), created: Date.now(), ...plan, practice: [], trials: [] };
}

export function practicePlan({ base, practiceTasks, repeats }: Round): Plan {
  return { sides: [base], tasks: practiceTasks, repeats };
}

export function heldOutPlan({ base, proposal, heldOutTasks, repeats }: Round): Setup {
  const changed = proposal ? withChange(base.settings, proposal) : base.settings;
  const sides: Setup['sides'] = [
    { name: 'Without the change', settings: base.settings },
    { name: 'With the change', settings: changed },
  ];
  return { sides, tasks: heldOutTasks, repeats };
}

/** Does what the round still lacks, and gives it after each step. */
export async function* improve(rig: Rig, start: Round): AsyncGenerator<Round> {
  let round = start;
  for await (const practice of runTrials(rig, practicePlan(round), round.practice))
    yield (round = { ...round, practice });

  if (!round.proposal && !round.refusal) yield (round = { ...round, ...(await propose(rig, round)) });
  if (!round.proposal) return;

  for await (const trials of runTrials(rig, heldOutPlan(round), round.trials)) yield { ...round, trials };
}

/** The model has no tools and no files, so the report is all that it can know. It gets one chance to correct itself. */
async function propose(rig: Rig, round: Round): Promise<Pick<Round, 'proposer' | 'proposal' | 'refusal'>> {
  if (troubledRuns(round.practice).length === 0)
    return { refusal: 'Every practice run passed with no wasted call, so there is nothing to learn from.' };

  const report = await reportOn(round, rig.store);
  const settings: Settings = {
    ...DEFAULT_SETTINGS,
    model: round.base.settings.model,
    mode: 'read-only',
    toolsOff: BUILT_IN_TOOLS.map(({ name }) => name),
    attachments: false,
    verify: false,
    maxSteps: 3,
  };
  return unattended(rig, { title: 'Propose one change', files: [], settings }, async (ask, proposer) => {
    const attempt = async (text: string): Promise<ReturnType<typeof readProposal>> =>
      readProposal((await ask(text)).findLast(isStep)?.text ?? '', round.base.settings, round.tried);
    let read = await attempt(report);
    if (!read.ok)
      read = await attempt(`That was refused. ${read.error}\nAnswer again, with the JSON object alone.`);
    if (read.ok) return { proposer, proposal: read.value };
    return { proposer, refusal: `The model made no proposal that can be tested. ${read.error}` };
  });
}

/** Undefined until every held-out run is in. */
export function findingOf(round: Round): Finding | undefined {
  if (round.trials.length < trialsIn(heldOutPlan(round))) return undefined;
  return compare(ofSide(round.trials, 0), ofSide(round.trials, 1));
}

function compare(without: Trial[], changed: Trial[]): Finding {
  const [before, after] = [passRateOf(without), passRateOf(changed)];
  const passes = `${after.passed} of ${after.runs} held-out runs passed with it, and ${before.passed} without.`;
  // Failing sooner saves tokens too, and is no improvement.
  if (after.passed !== before.passed || after.passed === 0)
    return { better: after.passed > before.passed, why: passes };

  const tokens = (trials: Trial[]): number => spreadOf(trials, 'tokens')?.mean ?? 0;
  const saving = 1 - tokens(changed) / tokens(without);
  if (saving >= MIN_SAVING)
    return { better: true, why: `${passes} It saved ${Math.round(saving * 100)}% of the tokens.` };
  return { better: false, why: `${passes} It did not save ${MIN_SAVING * 100}% of the tokens.` };
}

/** The setup with the round's change in it. This is the only way in which a proposal comes into force. */
export function keep(setup: Setup, round: Round): Setup {
  const { side, base, proposal } = round;
  if (!proposal || !findingOf(round)?.better)
    throw new Error('This change did not do better, so it cannot be kept.');
  if (!sameSettings(setup.sides[side], base))
    throw new Error('That side has changed since this was tested, so nothing was kept. Start a new round.');
  const sides: Setup['sides'] = [...setup.sides];
  const name = `${base.name.replace(/, improved$/, '')}, improved`;
  sides[side] = { name, settings: withChange(base.settings, proposal) };
  return { ...setup, sides };
}

/** Parsing puts the keys in one order. */
function sameSettings(a: Side, b: Side): boolean {
  return JSON.stringify(Settings.parse(a.settings)) === JSON.stringify(Settings.parse(b.settings));
}
