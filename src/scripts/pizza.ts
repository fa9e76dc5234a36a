import { testCountsIn } from '../harness/verify/test-counts';
import type { Message } from '../model/model';
import type { Script, ScriptedReply } from '../model/scripted';
import { edit, inOrder, read, runTests, saying, scoreOf, type Call, type Example } from './script-kit';

const open: Call = { name: 'browser', arguments: { action: 'open', url: 'index.html' } };
const click = (target: string): Call => ({ name: 'browser', arguments: { action: 'click', target } });

const giveUp = (why: string): ScriptedReply => ({
  text: `${why}, and as a script I know no other way. The task is not done.`,
});

/** The first uncaught error in a result of the browser tool. */
function errorIn(result: string): { message: string; path: string; line: number } | undefined {
  const [, message, path, line] = /^Uncaught (.*) \((.+):(\d+)\)$/m.exec(result) ?? [];
  return message && path ? { message, path, line: Number(line) } : undefined;
}

function clickFirstButton(outline: string, text: string): ScriptedReply {
  const name = /\bbutton "(.+?)"/.exec(outline)?.[1];
  return name ? saying(text, click(name)) : giveUp('The page shows no button');
}

/** Points the line that threw at the element that the page really has. */
function mend(clicked: string, code: string, html: string): ScriptedReply {
  const { path = '', line = 0 } = errorIn(clicked) ?? {};
  const wanted = /querySelector\('#(\w+)'\)/.exec(code.split('\n')[line - 1] ?? '')?.[1];
  const found = /<output id="(\w+)"/.exec(html)?.[1];
  if (!wanted || !found || wanted === found) return giveUp('The fault is not the one that I was written for');
  return saying(
    `Line ${line} looks for \`#${wanted}\`, but the page calls that element \`#${found}\`.`,
    edit(path, `'#${wanted}'`, `'#${found}'`),
  );
}

/** It takes the button, the file, the line and the mend from what the page and the files really say. */
const mendPage = inOrder(
  [
    () => saying('I will start with the tests.', runTests),
    ([tests = '']) =>
      saying(
        `${scoreOf(tests)} ${testCountsIn(tests)?.failed === 0 ? 'So they miss it. ' : ''}I will try the page itself.`,
        open,
      ),
    ([, page = '']) => clickFirstButton(page, 'The page loads. Now I will order a pizza.'),
    ([, , clicked = '']) => {
      const error = errorIn(clicked);
      if (!error) return giveUp('The click threw no error');
      const text = `The click threw \`${error.message}\`, in ${error.path} at line ${error.line}.`;
      return saying(text, read(error.path), read('index.html'));
    },
    ([, , clicked = '', code = '', html = '']) => mend(clicked, code, html),
    () => saying('I will load the page again.', open),
    (results) => clickFirstButton(results.at(-1) ?? '', 'Now the same click.'),
    (results) => {
      const clicked = results.at(-1) ?? '';
      const total = /^\+ .*?(\$\d+\.\d\d)/m.exec(clicked)?.[1];
      if (errorIn(clicked) || !total) return giveUp('The click still does not work');
      return saying(`No error, and the total is now ${total}. Last, the tests.`, runTests);
    },
  ],
  'Fixed: a click now adds a pizza. Try it in the preview.',
);

const foundNoPage = ({ role, text }: Message): boolean =>
  role === 'tool' && text.startsWith('No page is open');

/** A reload or a rewind closes the page. Then it is opened again, and that detour is no step. */
const script: Script = (conversation) => {
  const { messages, last } = conversation;
  if (foundNoPage(last)) return saying('The page was closed meanwhile, so I will open it again.', open);
  const results = messages.filter(({ role }) => role === 'tool');
  const detours = results.flatMap((result, index) =>
    foundNoPage(result) ? results.slice(index, index + 2) : [],
  );
  return mendPage({ ...conversation, messages: messages.filter((message) => !detours.includes(message)) });
};

export const pizza: Example = { task: 'The Add buttons do nothing. Find out why, and fix it.', script };
