import * as z from 'zod';
import { shortened } from '../../../common/words';
import type { Slot } from '../slots';
import type { Abilities, Guest } from './guest';
import { Fault, type Problem } from './problem';
import { firstIssue, RETURNS, ToolOutlines, type Returned } from './shapes';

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

interface Home {
  guest: Guest;
  file: string;
  /** The export that holds the pieces, where they are not exports themselves. */
  under?: string;
  /** Hears of every throw and wrong answer. `fatal` is false where the harness is built to cope. */
  onProblem(problem: Problem, fatal: boolean): void;
}

/** Throws unless `exported`, the outline of a file's exports, has each of `slots` in its right form. */
export function customPieces(home: Home, exported: Record<string, unknown>, slots: Slot[]): CustomPieces {
  const { guest, file, under, onProblem } = home;
  const fault = (name: string, message: string): Fault =>
    new Fault({ ...guest.placeOf(file, name), message });

  const missing = slots.find((slot) => slot !== 'tools' && exported[slot] !== 'function');
  if (missing) throw fault(missing, `This file has to export a function named \`${missing}\`.`);
  const outlines = ToolOutlines.safeParse(slots.includes('tools') ? exported.tools : []);
  if (!outlines.success)
    throw fault('tools', `This file has to export \`tools\` as a Tool[] (${firstIssue(outlines.error)}).`);

  async function invoke<Name extends Slot>(
    slot: Name,
    { name, path }: { name: string; path: string[] },
    args: unknown[],
    abilities?: Abilities,
  ): Promise<Returned<Name>> {
    try {
      const value = await guest.call(file, under ? [under, ...path] : path, args, abilities);
      const checked = (RETURNS[slot] as z.ZodType).safeParse(value);
      if (checked.success) return checked.data as Returned<Name>;
      const wanted = `\`${name}\` has to return ${RETURNS[slot].description}`;
      throw fault(name, `${wanted}, and returned ${shown(value)} (${firstIssue(checked.error)}).`);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      // A tool's error is its result, and a policy's is a denial.
      const coped = error.thrown && (slot === 'tools' || slot === 'policy') ? error.thrown : undefined;
      onProblem(error.problem, !coped);
      throw coped ? new Error(coped.message, { cause: error }) : error;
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

const shown = (value: unknown): string => shortened(JSON.stringify(value) ?? 'nothing', 80);
