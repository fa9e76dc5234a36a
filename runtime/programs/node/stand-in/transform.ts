import { type AnyNode, type Node, parse } from 'acorn';
import { simple } from 'acorn-walk';
import { transform, type Transform } from 'sucrase';
import { applyEdits, type Edit, insert, overwrite } from '../compile/edits.ts';

/** Each is as long as what it replaces, so that columns stay put. */
export const [LOAD, IMPORT] = ['_$load_', '_$dyn_'];

const HOISTED = /^(\w+\.)?(vi|vitest)\.(mock|unmock|hoisted)$/;

function calleeOf(code: string, node: AnyNode | null | undefined): string {
  const call = node?.type === 'AwaitExpression' ? node.argument : node;
  return call?.type === 'CallExpression' ? code.slice(call.callee.start, call.callee.end) : '';
}

/**
 * Turns a module into the body of a CommonJS function, with every line where it was. Calls of `vi.mock`
 * and `vi.hoisted` become functions in place, and are called first. If `awaits` is set, so is each static import.
 */
export function toFunctionBody(
  source: string,
  file: string,
  alwaysAwaits: boolean,
): { body: string; awaits: boolean } {
  const transforms: Transform[] = /\.[cm]?ts$/.test(file)
    ? ['typescript']
    : file.endsWith('.tsx')
      ? ['typescript', 'jsx']
      : ['jsx'];
  const options = {
    preserveDynamicImport: true,
    disableESTransforms: true,
    jsxRuntime: 'automatic' as const,
    production: true,
    filePath: file,
  };
  const isModule = /^\s*(import[\s{*"']|export[\s{*])/m.test(source);
  const code = transform(
    source.replace(/^\ufeff?(#!)?/, (_, shebang) => (shebang ? '//' : '')),
    { ...options, transforms: [...transforms, 'imports'] },
  ).code;
  const tree = parse(code, {
    ecmaVersion: 'latest',
    allowImportExportEverywhere: true,
    allowAwaitOutsideFunction: true,
    allowReturnOutsideFunction: true,
  });
  const edits: Edit[] = [];
  const functions: Node[] = [];
  const awaitsAt: number[] = [];
  simple(tree, {
    // In `vi.mock(import('./a'))` the import only names the module.
    ImportExpression: ({ start }) =>
      edits.push(
        overwrite(
          code,
          start,
          start + IMPORT.length,
          /\.(do|un|doUn)?mock\(\s*$/i.test(code.slice(Math.max(0, start - 40), start)) ? '' : IMPORT,
        ),
      ),
    MetaProperty: ({ start, meta }) =>
      meta.name === 'import' && edits.push(overwrite(code, start, meta.end, IMPORT)),
    Function: (node) => functions.push(node),
    AwaitExpression: ({ start }) => awaitsAt.push(start),
  });
  const awaits =
    alwaysAwaits || awaitsAt.some((at) => !functions.some(({ start, end }) => start <= at && at < end));
  const [async, wait] = awaits ? ['async ', 'await '] : ['', ''];
  let first = '';
  for (const [index, statement] of tree.body.entries()) {
    const declarator =
      statement.type === 'VariableDeclaration' && statement.declarations.length === 1
        ? statement.declarations[0]
        : undefined;
    const value = statement.type === 'ExpressionStatement' ? statement.expression : declarator?.init;
    if (!value) continue;
    const name = declarator && code.slice(declarator.id.start, declarator.id.end).replace(/\/\/.*|\n/g, ' ');
    const callee = calleeOf(code, value);
    if (HOISTED.test(callee)) {
      first += `${name ? `var ${name} = ` : ''}${wait}_$first${index}();`;
      edits.push(
        overwrite(code, statement.start, value.start, ''),
        insert(value.start, `${async}function _$first${index}(){return `),
        insert(statement.end, '}'),
      );
    } else if (
      callee === 'require' &&
      /^require\(['"]vitest['"]\)$/.test(code.slice(value.start, value.end))
    ) {
      first = `${name ? `var ${name} = ` : ''}${code.slice(value.start, value.end)};${first}`;
      edits.push(overwrite(code, statement.start, statement.end, ';'));
    } else if (callee === 'require' && awaits && isModule && (name?.startsWith('_') ?? true)) {
      edits.push({ start: value.start, end: value.start + 'require'.length, text: `await ${LOAD}` });
    }
  }
  // A plain script stays sloppy, whatever sucrase puts first.
  return { body: `${isModule ? '"use strict";' : ';'}${first}${applyEdits(code, edits)}`, awaits };
}
