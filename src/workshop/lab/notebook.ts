import type * as z from 'zod';
import { Experiment, Setup, type Trial } from './records';

const SETUP_KEY = 'tabwright.lab-setup.v1';
/** Each experiment has a key of its own, so that two tabs never write over each other's. */
const PREFIX = 'tabwright.lab.v1.';

/** Newest first. One that cannot be read is left where it is. */
export function loadExperiments(): Experiment[] {
  try {
    return Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index) ?? '')
      .filter((key) => key.startsWith(PREFIX))
      .flatMap((key) => read(key, Experiment) ?? [])
      .sort((a, b) => b.created - a.created);
  } catch {
    return [];
  }
}

/** How the run in this session was judged. */
export function trialOf(session: string): Trial | undefined {
  return loadExperiments()
    .flatMap((each) => (each.kind === 'round' ? [...each.practice, ...each.trials] : each.trials))
    .find((trial) => trial.session === session);
}

export const loadSetup = (): Setup | undefined => read(SETUP_KEY, Setup);

/** Each of these three says whether the browser let it write. */
export const saveSetup = (setup: Setup): boolean => write(SETUP_KEY, setup);
export const saveExperiment = (experiment: Experiment): boolean => write(PREFIX + experiment.id, experiment);
export const removeExperiment = (id: string): boolean => write(PREFIX + id, undefined);

function read<Value>(key: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(localStorage.getItem(key) ?? ''));
  } catch {
    return undefined;
  }
}

function write(key: string, value: object | undefined): boolean {
  try {
    if (value) localStorage.setItem(key, JSON.stringify(value));
    else localStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}
