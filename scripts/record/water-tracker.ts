import type { ScriptedReply } from '../../src/model/scripted';
import { edit, inOrder, runTests, saying, write } from '../../src/scripts/script-kit';

export const TASK = 'A water tracker: one click for each glass, eight a day';

/** `brief` is no time style. Only a click reaches that line, and the test makes none. */
const APP = `import { useState } from 'react';

const GOAL = 8;

export default function App() {
  const [times, setTimes] = useState([]);

  function drink() {
    setTimes([...times, new Date().toLocaleTimeString('en', { timeStyle: 'brief' })]);
  }

  return (
    <main>
      <p className="eyebrow">Water today</p>
      <h1>{times.length} of {GOAL} glasses</h1>
      <section className="card">
        <div style={{ display: 'flex', gap: 8 }}>
          {Array.from({ length: GOAL }, (_, index) => (
            <div key={index} style={{ flex: 1, height: 64, borderRadius: '4px 4px 14px 14px',
              background: index < times.length ? 'var(--accent)' : 'var(--glow)' }} />
          ))}
        </div>
        <button onClick={drink}>Drink a glass</button>
        <p>{times.length ? \`Last one at \${times.at(-1)}\` : 'None yet'}</p>
      </section>
    </main>
  );
}
`;

const TEST = `import { render, screen } from '@testing-library/react';
import { expect, test } from 'vitest';
import App from './App.jsx';

test('the day starts with no glasses', () => {
  render(<App />);
  expect(screen.getByRole('heading').textContent).toBe('0 of 8 glasses');
});
`;

const browser = (input: object) => ({ name: 'browser', arguments: input });
const click = browser({ action: 'click', target: 'Drink a glass' });

/** Goes on only if the last result really says so. */
const after =
  (expected: RegExp, reply: (match: string[]) => ScriptedReply) =>
  (results: string[]): ScriptedReply => {
    const match = expected.exec(results.at(-1) ?? '');
    return match ? reply(match) : { text: `The script expected ${expected}, and got: ${results.at(-1)}` };
  };

/** The scripted model of the recording. */
export const waterTracker = inOrder(
  [
    () => saying('First the app and a test.', write('src/App.jsx', APP), write('src/App.test.jsx', TEST)),
    () => saying('Now its server.', { name: 'bash', arguments: { command: 'npm install && npm run dev' } }),
    after(/listening on port (\d+)/, ([, port]) =>
      saying('I will try it myself.', browser({ action: 'open', url: `http://localhost:${port}/` })),
    ),
    after(/button "Drink a glass"/, () => saying('One glass.', click)),
    after(/RangeError.*timeStyle.*\((.+):(\d+)\)/, ([, path, line]) =>
      saying(`The click threw, at line ${line} of ${path}.`, edit(path, "'brief'", "'short'")),
    ),
    () => saying('The same click again.', click),
    after(/1 of 8 glasses/, () => saying('It counts now. Last, the tests.', runTests)),
  ],
  'Your water tracker is running in the preview.',
);
