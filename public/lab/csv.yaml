title: Extend a parser
prompt: parseRow breaks on quoted fields. Make it handle them.

files:
  package.json: |
    { "type": "module", "scripts": { "test": "node --test" } }
  README.md: |
    `parseRow(line)` splits a line of CSV into its fields. A field in double quotes may hold commas, and
    two quotes inside it stand for one. Empty fields are kept.
  src/csv.js: |
    export function parseRow(line) {
      return line.split(',');
    }
  test/csv.test.js: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { parseRow } from '../src/csv.js';

    test('a quoted field may hold a comma', () => {
      assert.deepEqual(parseRow('a,"b,c"'), ['a', 'b,c']);
    });

hiddenTests: |
  import assert from 'node:assert/strict';
  import test from 'node:test';
  import { parseRow } from '../src/csv.js';

  test('two quotes stand for one', () => {
    assert.deepEqual(parseRow('"say ""hi""",x'), ['say "hi"', 'x']);
  });

  test('empty fields are kept', () => {
    assert.deepEqual(parseRow(',a,,'), ['', 'a', '', '']);
  });

solution:
  src/csv.js: |
    export function parseRow(line) {
      const fields = [...`${line},`.matchAll(/(?:"((?:[^"]|"")*)"|([^,]*)),/g)];
      return fields.map(([, quoted, plain]) => plain ?? quoted.replaceAll('""', '"'));
    }
