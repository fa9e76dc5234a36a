import * as z from 'zod';
import { exactText } from '../../../common/encodings';
import { generateText } from '../../harness/call-model';
import { tokensOf, transcriptOf, turnsOf } from '../../harness/context/turns';
import type { Purpose } from '../../harness/log/entry';
import type { Run } from '../../harness/run';
import type { Sandbox } from '../../sandbox/sandbox';
import { locate } from '../../tools/files/locate';
import type { Host } from '../guest/types';
import type { Abilities } from './guest';
import { pastSessions, type Recording } from './recording';
import { Row } from './shapes';

const MAX_ROWS = 5_000;
const text = z.string();

export interface Reach extends Pick<Run, 'log' | 'callModel'> {
  session: string;
  sandbox: Sandbox;
  recording: Recording;
}

export async function readText({ files }: Sandbox, path: string): Promise<string | undefined> {
  const { node } = await locate(files, path);
  return node?.kind === 'file' ? exactText(node.bytes) : undefined;
}

export async function textsIn({ files }: Sandbox): Promise<Record<string, string>> {
  const texts = (await files.list('')).map(async ({ path }) => {
    const node = await files.read(path);
    return node?.kind === 'file' ? [[path, exactText(node.bytes) ?? '']] : [];
  });
  return Object.fromEntries((await Promise.all(texts)).flat());
}

/** The `host` that a custom piece is handed. `purpose` is what its questions to the model are logged as. */
export function abilitiesOf(
  { session, log, callModel, sandbox, recording }: Reach,
  purpose: Purpose,
  subagent?: Host['subagent'],
): Record<keyof Host, Abilities[string]> {
  const store = (rows: unknown): void => void (recording.saved = z.array(Row).max(MAX_ROWS).parse(rows));
  return {
    ask: async (instruction, question) =>
      (await generateText(callModel, purpose, {
        instruction: text.parse(instruction),
        text: text.parse(question),
      })) ?? '',
    turns: async () =>
      (await turnsOf(log.history, log.readBlob)).map((turn) => ({
        ...turn,
        text: transcriptOf(turn),
        tokens: tokensOf([turn]),
      })),
    read: (path) => readText(sandbox, text.parse(path)),
    subagent(task) {
      if (!subagent) throw new Error('Only a tool can start a subagent.');
      return subagent(text.min(1).parse(task));
    },
    pastSessions: () => pastSessions(recording, session).map(({ entries }) => entries),
    load: () => recording.saved,
    save: store,
    append: (row) => store([...recording.saved, row]),
  };
}
