import * as z from 'zod';
import { ModelError, type Model } from '../../model/model';
import { scriptedModel } from '../../model/scripted';
import type { Sandbox } from '../../sandbox/sandbox';
import type { Report } from '../guest/lesson';
import { SLOT_NAMES } from '../slots';
import { customPieces, type CustomPieces } from './custom-pieces';
import { Guest, type Abilities } from './guest';
import type { LessonCode } from './outcome';
import { Fault, type Problem } from './problem';
import { requestOf } from './report';
import { Figures, firstIssue, Reply, Scene } from './shapes';

const fn = z.literal('function', 'Expected a function');
const SceneExports = z.object({
  scene: z.looseObject({}),
  model: fn,
  figures: fn.optional(),
  predicted: fn.optional(),
  given: z.partialRecord(z.enum(SLOT_NAMES), z.unknown()).default({}),
});
const ChecksExports = z.object({
  checks: z.record(z.string(), fn).refine((checks) => Object.keys(checks).length > 0, 'Expected a check'),
});

/** A lesson's own code, running in a sandbox: its scene, its scripted model and its checks. */
export interface Script {
  guest: Guest;
  checks: string[];
  scene(changes?: unknown): Scene;
  model(scene: Scene, onFault: (problem: Problem) => void): Model;
  given(onFault: (problem: Problem) => void): CustomPieces;
  figures(report: Report): Promise<Figures>;
  /** Whether a run went as the lesson's prediction says. Undefined where the lesson cannot tell. */
  predicted(report: Report): Promise<boolean | undefined>;
  check(name: string, trial: Abilities): Promise<unknown>;
}

export async function startScript(sandbox: Sandbox, { folder, code }: LessonCode): Promise<Script> {
  const guest = await Guest.start(sandbox, code);
  const [file, checksFile] = [`${folder}/scene.ts`, `${folder}/checks.ts`];

  function checked<Shape>(schema: z.ZodType<Shape>, value: unknown, place: string, name: string): Shape {
    const parsed = schema.safeParse(value);
    if (parsed.success) return parsed.data;
    const [issue] = parsed.error.issues;
    const path = issue?.code === 'unrecognized_keys' ? issue.keys : (issue?.path ?? []);
    const key = path.findLast((part) => typeof part === 'string') ?? name;
    const line = guest.placeOf(place, key).line ?? guest.placeOf(place, name).line;
    throw new Fault({
      file: place,
      line,
      message: `The ${name} is not valid (${firstIssue(parsed.error)}).`,
    });
  }

  const exported = checked(SceneExports, await guest.exportsOf(file), file, 'list of exports');
  const { checks } = checked(ChecksExports, await guest.exportsOf(checksFile), checksFile, 'list of exports');

  return {
    guest,
    checks: Object.keys(checks),
    scene: (changes) =>
      checked(Scene, { ...exported.scene, ...(changes as object) }, changes ? checksFile : file, 'scene'),
    model: (scene, onFault) =>
      scriptedModel(
        async (conversation) => {
          const { refuse, ...reply } = await guest
            .call(file, ['model'], [requestOf(conversation)])
            .then((value) => checked(Reply, value, file, 'model'))
            .catch((error: unknown) => {
              if (error instanceof Fault) onFault(error.problem);
              throw error;
            });
          if (refuse === undefined) return reply;
          const message = `The scripted server refused the request. ${refuse}`;
          throw new ModelError('bad-request', message, 'The inspector shows what was sent.');
        },
        { contextWindow: scene.window },
      ),
    given: (onFault) =>
      customPieces(
        { guest, file, under: 'given', onProblem: (problem, fatal) => fatal && onFault(problem) },
        exported.given,
        SLOT_NAMES.filter((slot) => slot in exported.given),
      ),
    figures: async (report) =>
      exported.figures
        ? checked(Figures, await guest.call(file, ['figures'], [report]), file, 'figures')
        : {},
    predicted: async (report) =>
      exported.predicted && Boolean(await guest.call(file, ['predicted'], [report])),
    check: (name, trial) => guest.call(checksFile, ['checks', name], [], trial),
  };
}
