import { expect, expectAnswer, type Checks } from 'tabwright/lesson';

export const checks: Checks = {
  async 'All that happened is there after a reload'({ run }) {
    const report = await run();
    const kept = report.saved.filter(({ entry }) => entry.type === 'request');
    expect(
      kept.length === report.requests.length,
      `The store holds all ${report.requests.length} model calls, once each.`,
      `It holds ${kept.length}.`,
    );
    expectAnswer(report, 'euros');
  },

  async 'No two rows share an id'({ run }) {
    const ids = (await run()).saved.map(({ id }) => id);
    const twice = ids.find((id, index) => ids.indexOf(id) !== index);
    expect(!twice, 'Each id is used once.', `Two rows have the id ${twice}.`);
  },
};
