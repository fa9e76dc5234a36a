import { expect, test } from 'vitest';
import { pizza } from '../../../src/scripts/pizza';

/** What the script says after these results. The browser tests play it on the real page. */
function replyAfter(...results) {
  const messages = results.map((text) => ({ role: 'tool', name: 'any', text }));
  return pizza.script({ messages, last: messages.at(-1) });
}

const BEFORE = ['# pass 2\n# fail 0', 'Menu button "Add Calzone" [e1]'];
const THREW = 'Errors:\nUncaught TypeError: it is null (menu.js:2)';
const MENDED = [...BEFORE, THREW, "\nquerySelector('#due')", '<output id="owed">'];

test('the script takes its button, file and mend from the results', async () => {
  expect((await replyAfter(...BEFORE)).calls[0].arguments.target).toBe('Add Calzone');
  expect((await replyAfter(...MENDED)).calls[0].arguments).toEqual({
    path: 'menu.js',
    old_text: "'#due'",
    new_text: "'#owed'",
  });
});

test.each([
  ['the click throws nothing', [...BEFORE, 'Nothing on the page changed.']],
  ['the second click throws too', [...MENDED, 'Edited', BEFORE[1], `+ $9.00\n${THREW}`]],
  ['the page is denied', [BEFORE[0], 'The user denied this.']],
])('it claims nothing when %s', async (_, results) => {
  expect((await replyAfter(...results)).text).toContain('The task is not done.');
});
