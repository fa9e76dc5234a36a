import { randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { coalesced } from '../../../common/queue';
import { messageOf } from '../../../common/errors';
import { randomId } from '../../../common/id';
import { MAX_JSON_DEPTH, readJson } from '../../../common/json';
import { Poll, Seat, SentInvitation } from '../../../common/live-class';
import { stateFolder } from '../folder/state-folder';

export const newToken = (): string => randomBytes(12).toString('hex');

const ClassState = z.object({
  format: z.literal(1),
  started: z.number(),
  /** In the room's link and QR code. */
  roomToken: z.string().min(12),
  boardToken: z.string().min(12),
  learners: z.array(
    Seat.extend({ tokenHash: z.string(), version: z.string().optional(), helped: z.string().optional() }),
  ),
  invitation: SentInvitation.optional(),
  poll: Poll.extend({
    /** When the presenter last had it on screen. */
    shown: z.number(),
    /** By a hash of the voter's token and the poll, so that not even this file says who chose what. */
    votes: z.record(z.string(), z.number()),
  }).optional(),
});
export type ClassState = z.infer<typeof ClassState>;

export interface ClassFile {
  state: ClassState;
  /** Resolves once the state is on disk as it now stands, or that has failed and been reported. */
  save(): Promise<void>;
}

/** A class belongs to a port, as the work in its learners' browsers does. */
export const classPath = (port: number): string => join(stateFolder(), 'classes', `${port}.json`);

/** Carries on the class in that file, or starts one. A file that is not carried on is set aside, never lost. */
export async function openClassFile(
  path: string,
  { afresh, warn }: { afresh: boolean; warn(message: string): void },
): Promise<ClassFile> {
  const text = await fs.readFile(path, 'utf8').catch(() => undefined);
  const stored = ClassState.safeParse(readJson(text ?? '', MAX_JSON_DEPTH.inLog)).data;
  if (text !== undefined && (afresh || !stored)) {
    const aside = path.replace(/\.json$/, `-${new Date().toISOString().replaceAll(':', '-')}.json`);
    await fs.rename(path, aside);
    warn(`${afresh ? 'The last class' : 'The last class could not be read, and'} is now in ${aside}.`);
  }
  const state: ClassState = (!afresh && stored) || {
    format: 1,
    started: Date.now(),
    // Short, since a learner at a laptop types it from the projector.
    roomToken: randomId(),
    boardToken: newToken(),
    learners: [],
  };

  let failing = false;
  async function write(): Promise<void> {
    try {
      await writePrivately(path, JSON.stringify(state));
      failing = false;
    } catch (error) {
      if (!failing) warn(`The class goes on, but would not survive a restart: ${messageOf(error)}`);
      failing = true;
    }
  }
  return { state, save: coalesced(write) };
}

/** Through a new file, so that a crash leaves the old one whole, and the mode is never an earlier file's. */
async function writePrivately(path: string, text: string): Promise<void> {
  const draft = `${path}.tmp`;
  await fs.mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await fs.rm(draft, { force: true });
  const file = await fs.open(draft, 'wx', 0o600);
  try {
    await file.writeFile(text);
    await file.sync();
  } finally {
    await file.close();
  }
  await fs.rename(draft, path);
}
