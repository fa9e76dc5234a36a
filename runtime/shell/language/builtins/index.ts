import type { Builtin } from './builtin.ts';
import { CONTROL } from './control.ts';
import { DECLARATIONS } from './declarations.ts';
import { FOLDERS } from './folders.ts';
import { JOBS } from './jobs.ts';
import { PRINTING } from './printing.ts';
import { READING } from './reading.ts';
import { SETTINGS } from './settings.ts';

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries({ ...CONTROL, ...DECLARATIONS, ...FOLDERS, ...JOBS, ...PRINTING, ...READING, ...SETTINGS }),
);
