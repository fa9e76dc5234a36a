import type { Lesson } from './course/course';
import { productSource } from './product-source';
import { hasPassed, LEARNER_FILE, type AttemptResult } from './run/outcome';
import { lineOfName, type Problem } from './run/problem';
import type { Runner } from './run/runner';

type Answer = keyof Lesson['answers'];

const MUST_PASS: Record<Answer, boolean> = {
  starter: false,
  solution: true,
  wrong: false,
  alternative: true,
};

export interface Proof {
  checks: number;
  /** The answers that were tried. */
  tried: Answer[];
  problems: Problem[];
}

/** Shows that a lesson's checks reject its starter and its wrong answer, and accept its right ones. */
export async function prove(runner: Pick<Runner, 'attempt'>, lesson: Lesson): Promise<Proof> {
  const proof: Proof = { checks: 0, tried: [], problems: unknownSources(lesson) };
  for (const answer of Object.keys(MUST_PASS) as Answer[]) {
    const code = lesson.answers[answer];
    if (code === undefined) continue;
    // The scene is what a learner plays first, and last.
    const run =
      answer === 'starter' || answer === 'solution' ? { testPrediction: answer === 'starter' } : undefined;
    const outcome = await runner.attempt({ lesson, code, run, check: true });
    proof.tried.push(answer);
    proof.checks = Math.max(proof.checks, outcome.checks.length);
    proof.problems.push(...faultsIn(outcome, answer, lesson));
  }
  const distinct = new Map(proof.problems.map((problem) => [JSON.stringify(problem), problem]));
  return { ...proof, problems: [...distinct.values()] };
}

function faultsIn(outcome: AttemptResult, answer: Answer, { folder, code }: Lesson): Problem[] {
  const file = `${folder}/${answer}.ts`;
  const broken = outcome.checks.length === 0 || outcome.checks.some(({ status }) => status === 'broken');
  // An answer that crashes says nothing about whether the checks can tell right from wrong.
  const problems = outcome.problems
    .filter((problem) => broken || problem.file !== LEARNER_FILE)
    .map((problem) => ((problem.file ?? LEARNER_FILE) === LEARNER_FILE ? { ...problem, file } : problem));
  if (problems.length > 0) return problems;

  if (outcome.played?.asPredicted === false && !hasPassed(outcome)) {
    const scene = `${folder}/scene.ts`;
    const message = "The starter's run does not go as `predicted` says, so the prediction's answer is wrong.";
    return [{ file: scene, line: lineOfName(code[scene] ?? '', 'predicted'), message }];
  }
  if (!MUST_PASS[answer] && !broken)
    return hasPassed(outcome)
      ? [{ file, line: 1, message: 'It passes every check, and has to fail one.' }]
      : [];

  const checksFile = `${folder}/checks.ts`;
  const lines = code[checksFile]?.split('\n') ?? [];
  return outcome.checks
    .filter(({ status }) => status !== 'passed')
    .map(({ name, expected, happened }) => ({
      file: checksFile,
      line: lines.findIndex((line) => line.includes(name)) + 1,
      message: `${answer}.ts fails “${name}”.${expected ? `\n  Expected: ${expected}` : ''}\n  Happened: ${happened}`,
    }));
}

function unknownSources({ folder, source, sourceLine }: Lesson): Problem[] {
  return source
    .filter((path) => productSource(path) === undefined)
    .map((path) => ({
      file: `${folder}/lesson.md`,
      line: sourceLine,
      message: `source: Tabwright has no ${path} to show. Name a file such as harness/loop.ts.`,
    }));
}
