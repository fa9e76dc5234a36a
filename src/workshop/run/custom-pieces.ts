import type * as z from 'zod';
import type { Slot } from '../slots';
import type { Abilities, Guest } from './guest';
import { Fault, type Problem } from './problem';
import { RETURNS, ToolOutlines, type Returned } from './shapes';
import { explainWrongShape } from './wrong-shape';

export type CustomTool = Omit<z.infer<typeof ToolOutlines>[number], 'run'> & {
  run(input: unknown, abilities: Abilities): Promise<string>;
};

/** Pieces that a learner or a course wrote. */
export interface CustomPieces {
  slots: Slot[];
  tools: CustomTool[];
  call<Name extends Slot>(slot: Name, args: unknown[], abilities?: Abilities): Promise<Returned<Name>>;
  /** Drops whatever they hold in variables, as a reload would. */
  forget(): void;
}

/** One call of a piece or a tool, as it happened. */
export interface PieceCall {
  slot: Slot;
  /** The piece's or the tool's. */
  name: string;
  args: unknown[];
  hostCalls: { method: string; args: unknown[]; result: unknown }[];
  printed: string;
  returned?: unknown;
  thrown?: string;
}

interface Home {
  guest: Guest;
  file: string;
  /** The export that holds the pieces, where they are not exports themselves. */
  under?: string;
  /** Hears of every throw and wrong answer. `fatal` is false where the harness is built to cope. */
  onProblem(problem: Problem, fatal: boolean): void;
  onCall?(call: PieceCall): void;
}

/** Throws unless `exported`, the outline of a file's exports, has each of `slots` in its right form. */
export function customPieces(home: Home, exported: Record<string, unknown>, slots: Slot[]): CustomPieces {
  const { guest, file, under, onProblem, onCall } = home;
  const fault = (name: string, message: string): Fault =>
    new Fault({ ...guest.placeOf(file, name), message });

  const missing = slots.find((slot) => slot !== 'tools' && exported[slot] !== 'function');
  if (missing) throw fault(missing, `This file has to export a function named \`${missing}\`.`);
  const outlines = ToolOutlines.safeParse(slots.includes('tools') ? exported.tools : []);
  if (!outlines.success) {
    const shape = { schema: ToolOutlines, whole: 'a list of tools', part: 'a tool' };
    throw fault('tools', explainWrongShape('This file has to export `tools` as', shape, exported.tools));
  }

  async function invoke<Name extends Slot>(
    slot: Name,
    { name, path }: { name: string; path: string[] },
    args: unknown[],
    abilities: Abilities = {},
  ): Promise<Returned<Name>> {
    const call: PieceCall = { slot, name, args: onCall ? asSent(args) : [], hostCalls: [], printed: '' };
    const printedBefore = guest.printed.length;
    try {
      const host = onCall ? watched(abilities, call.hostCalls) : abilities;
      call.returned = await guest.call(file, under ? [under, ...path] : path, args, host);
      const checked = RETURNS[slot].schema.safeParse(call.returned);
      if (checked.success) return checked.data as Returned<Name>;
      throw fault(name, explainWrongShape(`\`${name}\` has to return`, RETURNS[slot], call.returned));
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      // A tool's error is its result, and a policy's is a denial.
      const coped = error.thrown && (slot === 'tools' || slot === 'policy') ? error.thrown : undefined;
      onProblem(error.problem, !coped);
      call.thrown = coped?.message;
      if (coped) throw new Error(coped.message, { cause: error });
      // The problem is shown once, above the run. The log would repeat it at every turn.
      throw Object.assign(new Fault(error.problem), { message: `\`${name}\` in ${file} failed.` });
    } finally {
      onCall?.({ ...call, printed: guest.printed.slice(printedBefore) });
    }
  }

  return {
    slots,
    tools: outlines.data.map((outline, index) => ({
      ...outline,
      run: (input, abilities) =>
        invoke('tools', { name: outline.name, path: ['tools', String(index), 'run'] }, [input], abilities),
    })),
    call: (slot, args, abilities) => invoke(slot, { name: slot, path: [slot] }, args, abilities),
    forget: () => guest.forget(),
  };
}

/** The same abilities, which add each use of them to `uses`. */
function watched(abilities: Abilities, uses: PieceCall['hostCalls']): Abilities {
  const entries = Object.entries(abilities).map(([method, ability]) => [
    method,
    async (...args: unknown[]) => {
      const result = await ability(...args);
      uses.push(asSent({ method, args, result }));
      return result;
    },
  ]);
  return Object.fromEntries(entries);
}

/** A copy, as the guest gets it. The log goes on growing, and with it any history that is held on to. */
const asSent = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));
