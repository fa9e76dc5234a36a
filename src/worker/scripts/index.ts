import type { Script } from '../../model/scripted';
import { shop } from './shop';

/** The scripted models that a session can name, each with the task that it was written for. */
export const SCRIPTS = new Map<string, { task: string; script: Script }>([['shop', shop]]);
