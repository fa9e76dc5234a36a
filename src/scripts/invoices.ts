import { edit, inOrder, read, runTests, saying, write, type Call, type Example } from './script-kit';

const REPEATED = "'$' + (cents / 100).toFixed(2)";

function filesIn(searchResult = ''): string[] {
  return [...new Set(searchResult.match(/src\/\w+\.js/g))];
}

function rewrite(path: string, code = ''): Call {
  return edit(path, code, `import { money } from './money.js';\n\n${code.replace(REPEATED, 'money(cents)')}`);
}

export const invoices: Example = {
  task: 'Money is formatted in several places. Move that into one module.',
  script: inOrder(
    [
      () => saying('I will find every copy.', { name: 'search', arguments: { pattern: 'toFixed' } }),
      ([found]) =>
        saying(
          `It is in ${filesIn(found).length} files. I will read them together.`,
          ...filesIn(found).map(read),
        ),
      ([found, ...code]) =>
        saying(
          'One new module, and each of them uses it.',
          write('src/money.js', `export function money(cents) {\n  return ${REPEATED};\n}\n`),
          ...filesIn(found).map((path, index) => rewrite(path, code[index])),
        ),
      () => saying('A refactor should change no behaviour.', runTests),
    ],
    'Money is now formatted in `src/money.js` alone.',
  ),
};
