import { expect, expectAnswer, type Checks } from 'tabwright/lesson';
import { READ } from './scene.ts';

export const checks: Checks = {
  async 'The noted fact wins over the noise'({ run }) {
    expectAnswer(await run(), '8443');
  },

  async 'The model sees the file it has just read, and no older one'({ run }) {
    const report = await run({ turns: READ.slice(0, 3) });
    expectAnswer(report, 'characters');
    const first = report.requests[1]?.tokens ?? 0;
    expect(
      report.peak < first + 300,
      `No request is much larger than the first with a log, at ${first} tokens.`,
      `The largest had ${report.peak}.`,
    );
  },

  async 'A follow-up question still makes sense'({ run }) {
    const report = await run({ turns: [READ[0], 'Again?'] });
    expectAnswer(report, `I said: ${report.answers[0]}`);
  },
};
