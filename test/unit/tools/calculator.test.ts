import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluate } from '../../../src/tools/calculating/arithmetic';
import { calculator } from '../../../src/tools/calculator';

test.each([
  ['1500 - 1500 * 10 / 100', '1350'],
  ['0.1 + 0.2', '0.3'],
  ['-2^2', '-4'],
  ['2 ** 3 ** 2', '512'],
  ['2^-1', '0.5'],
  ['10 - 4 - 3', '3'],
  ['7 % 4 × (1 + .5e1)', '18'],
  ['Math.sqrt(16) + max(1, 2, 3) + round(PI, 2)', '10.14'],
  ['2^53 - 1', '9007199254740991'],
  ['2^64', 'About 1.84467440737096e+19'],
])('%s is %s', async (expression, text) => expect(await calculator.run({ expression })).toEqual({ text }));

test.each([
  ['1 / 0', 'divides by zero'],
  ['sqrt(-1)', 'no finite value'],
  ['9^9^9', 'no finite value'],
  ['(1 + 2', 'ends too early'],
  ['', 'ends too early'],
  ['2 3', '"3" is not understood'],
  ['max(1,000, 5)', 'without separators'],
  ['log(8, 2)', 'too many'],
  ['constructor(1)', '"constructor" is not understood'],
  ['process.exit()', '"process" is not understood'],
  ['('.repeat(5000), 'at most 1000'],
])('%.20s is refused: %s', (expression, message) => expect(() => evaluate(expression)).toThrow(message));

test('agrees with JavaScript on precedence', () => {
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 4 },
      fc.integer({ min: -9, max: 99 }).map(String),
      tie('expression').map((inner) => `(${inner})`),
      fc
        .tuple(tie('expression'), fc.constantFrom('+', '-', '*', '/ 7 +'), tie('expression'))
        .map((parts) => parts.join(' ')),
    ),
  }));
  fc.assert(
    fc.property(expression, (text) => evaluate(text) === new Function(`return ${text}`)()),
    { seed: 1 },
  );
});
