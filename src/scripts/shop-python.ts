import { edit, inOrder, read, runTests, saying, scoreOf, type Example } from './script-kit';

export const shopPython: Example = {
  task: 'One of the tests fails. Find the bug and fix it.',
  script: inOrder(
    [
      () => saying('I will run the tests to see what fails.', runTests),
      ([firstRun = '']) => saying(`${scoreOf(firstRun)} I will read the code.`, read('cart.py')),
      () =>
        saying(
          '`total` adds the discount, where it should subtract it.',
          edit(
            'cart.py',
            'return amount + discount(amount, percent)',
            'return amount - discount(amount, percent)',
          ),
        ),
      () => saying('Now the tests again.', runTests),
    ],
    'Fixed: `total` now subtracts the discount.',
  ),
};
