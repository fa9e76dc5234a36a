import type { Call } from '../../call.ts';
import type { Binding } from '../assign.ts';
import type { Shell } from '../shell.ts';

/** A command that can change the shell itself. `bindings` holds the arguments that were typed as assignments. */
export type Builtin = (call: Call, shell: Shell, bindings: ReadonlyMap<string, Binding>) => Promise<void>;
