import type { Kernel } from '../../../kernel/kernel.ts';
import type { PythonJob } from '../../../kernel/protocol.ts';
import type { Interpreter } from '../interpreter.ts';
import type { Memory } from '../memory.ts';
import type { Scheduler } from '../scheduler.ts';
import type { Descriptors } from './descriptors.ts';
import type { Paths } from './paths.ts';

/** One process, as its system calls see it. */
export interface System {
  job: PythonJob;
  kernel: Kernel;
  interpreter: Interpreter;
  memory: Memory;
  scheduler: Scheduler;
  descriptors: Descriptors;
  paths: Paths;
  /** Says, once, why something cannot work here, where an error's number would not. */
  explain(line: string): void;
}
