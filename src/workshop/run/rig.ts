import * as z from 'zod';
import { turnsOf } from '../../harness/context/turns';
import type { Pieces } from '../../harness/pieces';
import type { Project } from '../../harness/project/project';
import type { Run } from '../../harness/run';
import { defineTool, type Tool } from '../../harness/tool';
import type { JsonObject } from '../../model/model';
import { askSubagent } from '../../tools/delegate';
import type { Facts } from '../guest/types';
import type { Slot } from '../slots';
import { abilitiesOf, readText, type Reach } from './abilities';
import type { CustomPieces, CustomTool } from './custom-pieces';

/** A harness configuration: who fills each slot. One that nobody fills does as little as it can. */
export interface Rig {
  /** The slots that hold the product's own piece. */
  uses: readonly Slot[];
  /** The product's tools on offer. */
  tools: readonly string[];
  /** These win over the product's, and an earlier one over a later. */
  custom: CustomPieces[];
}

export function customFor({ custom }: Rig, slot: Slot): CustomPieces | undefined {
  return custom.find(({ slots }) => slots.includes(slot));
}

export function without(rig: Rig, slots: Slot[]): Rig {
  const kept = (slot: Slot): boolean => !slots.includes(slot);
  return {
    uses: rig.uses.filter(kept),
    tools: kept('tools') ? rig.tools : [],
    custom: rig.custom.map((pieces) => ({ ...pieces, slots: pieces.slots.filter(kept) })),
  };
}

/** The product's tools that the rig offers, and those that were written for it. */
export function toolsOf(rig: Rig, product: Tool[], reach: Reach): Tool[] {
  const written = rig.custom.flatMap(({ slots, tools }) => (slots.includes('tools') ? tools : []));
  const builtIn = product.filter(
    ({ name }) => rig.tools.includes(name) && !written.some((tool) => tool.name === name),
  );
  return [...builtIn, ...written.map((tool) => toolOf(tool, reach))];
}

export function piecesOf(rig: Rig, standard: Pieces, run: Omit<Run, 'pieces'>, reach: Reach): Pieces {
  const facts = async (): Promise<Facts> => factsOf(run.tools, await run.workspace.project(), reach);
  const chosen = Object.entries(bare(run.log)).map(([name, nothing]) => {
    const slot = name as keyof Pieces & Slot;
    const custom = customFor(rig, slot);
    if (custom) return [slot, calling(custom, reach, facts)[slot]];
    return [slot, rig.uses.includes(slot) ? standard[slot] : nothing];
  });
  return Object.fromEntries(chosen);
}

/** A bare call: the newest message, and no judgement of any kind. */
function bare(log: Run['log']): Pieces {
  return {
    prompt: () => [],
    async context(history) {
      const newest = history.slice(history.findLastIndex(({ type }) => type === 'user'));
      return (await turnsOf(newest, log.readBlob)).flatMap(({ messages }) => messages);
    },
    compact: () => undefined,
    policy: () => ({ verdict: 'allow', reason: 'This harness has no policy.' }),
    clamp: ({ text }) => text,
    stop: () => undefined,
    verify: () => undefined,
    distil: () => undefined,
  };
}

function calling({ call }: CustomPieces, reach: Reach, facts: () => Promise<Facts>): Pieces {
  const host = abilitiesOf(reach, 'digest');
  return {
    prompt: async () => call('prompt', [await facts()], host),
    context: (history, space) => call('context', [history, space], host),
    async compact(history, pressure) {
      const proposed = await call('compact', [history, pressure], abilitiesOf(reach, 'compact'));
      return proposed && { ...proposed, trigger: pressure.force ?? 'full', tokensBefore: pressure.tokens };
    },
    policy: (action) => call('policy', [action], host),
    clamp: (output, limit) => call('clamp', [output, limit], host),
    stop: (history, spent) => call('stop', [history, spent], abilitiesOf(reach, 'drift')),
    async verify(history) {
      const verdict = await call('verify', [history], abilitiesOf(reach, 'plan'));
      return verdict?.type === 'receipt' ? { ...verdict, changedTests: [] } : verdict;
    },
  };
}

async function factsOf(tools: Tool[], { instructions, skills }: Project, reach: Reach): Promise<Facts> {
  return {
    tools: tools.map(({ name, description }) => ({ name, description })),
    instructions,
    skills: await Promise.all(
      skills.map(async ({ name, description, path }) => ({
        name,
        description,
        path,
        text: (await readText(reach.sandbox, path)) ?? '',
      })),
    ),
  };
}

function toolOf({ name, description, effect, parameters, run }: CustomTool, reach: Reach): Tool {
  return defineTool(
    {
      name,
      description,
      effect,
      alone: true,
      input: z.looseObject({}),
      preview: async (input) => ({ summary: JSON.stringify(input) }),
      async run(input, context) {
        const host = abilitiesOf(reach, 'digest', async (task) => {
          const { answer, finished } = await askSubagent(task, 'write', context);
          return { answer, finished };
        });
        return { text: await run(input, host) };
      },
    },
    parameters as JsonObject,
  );
}
