import * as z from 'zod';
import { turnsOf } from '../../harness/context/turns';
import type { Pieces } from '../../harness/pieces';
import type { Project } from '../../harness/project/project';
import type { Run } from '../../harness/run';
import { standardPieces } from '../../harness/standard-pieces';
import { defineTool, type Tool } from '../../harness/tool';
import type { JsonObject } from '../../model/model';
import type { Shared } from '../../worker/assemble';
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

/** The product's run, with the rig's tools and pieces in place of its own. */
export function applyRig(run: Run, rig: Rig, shared: Shared, reach: Reach): Run {
  const written = rig.custom.flatMap(({ slots, tools }) => (slots.includes('tools') ? tools : []));
  const builtIn = run.tools.filter(
    ({ name }) => rig.tools.includes(name) && !written.some((tool) => tool.name === name),
  );
  const tools = [...builtIn, ...written.map((tool) => toolOf(tool, run, reach))];

  const { log, callModel } = run;
  const product = standardPieces({ ...shared, role: 'agent', log, callModel, tools });
  const facts = async (): Promise<Facts> => factsOf(tools, await shared.project(), reach);
  const choose = <Name extends keyof Pieces>(slot: Name): Pieces[Name] => {
    const custom = customFor(rig, slot);
    if (custom) return calling(custom, reach, facts)[slot];
    return (rig.uses.includes(slot) ? product : bare(run))[slot];
  };
  const pieces: Pieces = {
    prompt: choose('prompt'),
    context: choose('context'),
    compact: choose('compact'),
    policy: choose('policy'),
    clamp: choose('clamp'),
    stop: choose('stop'),
    verify: choose('verify'),
  };
  return { ...run, tools, pieces };
}

/** A bare call: the newest message, and no judgement of any kind. */
function bare({ log }: Run): Pieces {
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

function toolOf(
  { name, description, effect, parameters, run }: CustomTool,
  product: Run,
  reach: Reach,
): Tool {
  const delegate = product.tools.find((tool) => tool.name === 'delegate');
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
          if (!delegate) throw new Error('This harness has no subagents.');
          const { text, failed } = await delegate.run({ task }, context);
          return { answer: text, finished: !failed };
        });
        return { text: await run(input, host) };
      },
    },
    parameters as JsonObject,
  );
}
