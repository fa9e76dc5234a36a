import { browserStorage } from '../../../common/web-storage';
import { Experiment, Setup, type Trial } from './records';

const SETUP_KEY = 'tabwright.lab-setup.v1';
/** Each experiment has a key of its own, so that two tabs never write over each other's. */
const PREFIX = 'tabwright.lab.v1.';

/** Newest first. One that cannot be read is left where it is. */
export function loadExperiments(): Experiment[] {
  return browserStorage
    .keys(PREFIX)
    .flatMap((key) => Experiment.safeParse(browserStorage.get(key)).data ?? [])
    .sort((a, b) => b.created - a.created);
}

/** How the run in this session was judged. */
export function trialOf(session: string): Trial | undefined {
  return loadExperiments()
    .flatMap((each) => (each.kind === 'round' ? [...each.practice, ...each.trials] : each.trials))
    .find((trial) => trial.session === session);
}

export const loadSetup = (): Setup | undefined => Setup.safeParse(browserStorage.get(SETUP_KEY)).data;

/** Each of these three says whether the browser let it write. */
export const saveSetup = (setup: Setup): boolean => browserStorage.set(SETUP_KEY, setup);
export const saveExperiment = (experiment: Experiment): boolean =>
  browserStorage.set(PREFIX + experiment.id, experiment);
export const removeExperiment = (id: string): boolean => browserStorage.set(PREFIX + id, undefined);
