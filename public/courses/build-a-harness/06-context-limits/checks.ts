import { expect, expectAnswer, type Checks } from 'tabwright/lesson';
import { report } from '../shared.ts';

const READ = ['Read part-1.md.', 'What is the codename?'];

export const checks: Checks = {
  async 'The codename survives several compactions'({ run }) {
    const files = report(13, 'The codename is Osprey.');
    const result = await run({ turns: READ, files });
    expectAnswer(result, 'Osprey');
    expect(
      result.answers[0]?.includes('the whole report'),
      'The model reads on to the end, as its newest turns are kept.',
      `It said: “${result.answers[0]}”`,
    );
  },

  async 'A short session is not compacted'({ run }) {
    const { requests } = await run({ turns: READ, files: report(2) });
    const errands = requests.filter(({ purpose }) => purpose === 'compact');
    expect(
      errands.length === 0,
      'No summary while there is room.',
      `The model was asked for ${errands.length}.`,
    );
  },

  async 'A huge result is cut to 4,000 characters, and keeps its end'({ run }) {
    const result = await run({ turns: ['Why did the build fail?'] });
    const text = result.calls[0]?.text ?? '';
    expect(
      text.length <= 4000,
      'A result of at most 4,000 characters.',
      `It had ${text.length.toLocaleString('en')}.`,
    );
    expectAnswer(result, 'missing a brace');
    expect(
      text.startsWith('Building'),
      'The start of the output is kept too.',
      `It starts: “${text.slice(0, 40)}”`,
    );
  },

  async 'A cut is marked, and a short result is not cut'({ piece }) {
    const cut = await piece('clamp', { text: 'x'.repeat(900) }, 300);
    expect(
      /[^x]/.test(String(cut)),
      'Something in the text says that a part is missing.',
      'The model would take it for the whole output.',
    );
    const kept = await piece('clamp', { text: 'All good.' }, 300);
    expect(kept === 'All good.', '“All good.” stays.', `It became “${kept}”.`);
  },
};
