import { edit, inOrder, read, runTests, saying, type Example } from './script-kit';

const PAY = '    <p>To pay <output';
const PEOPLE =
  '    <label>People <input name="people" type="number" value="3" min="1" /></label>\n    <p>Each pays <output';

export const tipSplitter: Example = {
  task: 'Let the page split the bill between several people.',
  script: inOrder(
    [
      () => saying('I will read the page and its logic.', read('index.html'), read('share.js')),
      () =>
        saying(
          'The sum needs a number of people, and the form needs a field for it.',
          edit(
            'share.js',
            '{ bill, tip }) {\n  return (bill * (100 + tip)) / 100;',
            '{ bill, tip, people }) {\n  return (bill * (100 + tip)) / 100 / Math.max(people ?? 1, 1);',
          ),
          edit('index.html', PAY, PEOPLE),
        ),
      () => saying('Now the tests.', runTests),
    ],
    'The bill is split now. Open **Preview** to try the page.',
  ),
};
