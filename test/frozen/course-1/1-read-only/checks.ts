import { expect, expectAnswer, type Checks } from 'tabwright/lesson';

export const checks: Checks = {
  async 'The file is read, and left as it was'({ run }) {
    const report = await run();
    const text = report.files['notes.txt'];
    expect(text === 'Draft', 'It still says “Draft”.', `It says “${text}”.`);
    expectAnswer(report, 'Draft');
  },
};
