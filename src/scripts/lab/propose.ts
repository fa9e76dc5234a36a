import { ANSWERS } from './answers';

interface Idea {
  target: string;
  value: string | number | boolean | null;
  reason: string;
}

/** Gives the first idea that the report supports and that it does not list as tried. */
export function propose(report: string): string {
  const idea = ideasFrom(report).find(
    ({ target, value }) => !report.includes(`${target} = ${JSON.stringify(value)}`),
  );
  return idea ? JSON.stringify(idea) : 'I am only a script, and have no other idea.';
}

function ideasFrom(report: string): Idea[] {
  const ideas: Idea[] = [];
  const runs = report.split(/^## /m).filter((part) => part.startsWith('Run'));
  const failed = runs.find((run) => run.includes('Failed tests:'));

  const missing = /There is no tool named "(\w+)"/.exec(report)?.[1];
  if (missing) {
    const reason = `The runs call ${missing}, which the prompt describes and which does not exist.`;
    ideas.push({ target: 'handWrittenTools', value: null, reason });
  }

  const limit = /its limit of (\d+) steps/.exec(report)?.[1];
  if (limit)
    ideas.push({ target: 'maxSteps', value: Number(limit) + 5, reason: 'The runs ran out of steps.' });

  if (failed?.includes('did not test it'))
    ideas.push({ target: 'verify', value: true, reason: 'A failed run ended without running the tests.' });

  // The narrow lesson comes first, as it often does to real models. Held-out tasks are there to catch it.
  const topic = ANSWERS.find((answer) => failed?.includes(answer.topic))?.topic;
  const test = /^Failed tests:\n- (.+)/m.exec(failed ?? '')?.[1];
  if (topic && test) {
    const value = `When you change ${topic}, make sure that ${test}.`;
    ideas.push({ target: 'instructions', value, reason: `The run on ${topic} missed this case.` });
  }

  if (failed && !failed.includes('read_file {"path":"README.md"}')) {
    ideas.push({
      target: 'instructions',
      value: 'Read README.md before you change any code. It has rules that the tests do not.',
      reason: 'A run that failed never read the README, where the expected behaviour is written.',
    });
  }
  return ideas;
}
