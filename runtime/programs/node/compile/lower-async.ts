import { parse, tokenizer, type AnyNode, type Function as FunctionNode } from 'acorn';
import { ancestor } from 'acorn-walk';
import { ASYNC_HELPERS as HELP } from '../blocking/async-helpers.ts';

type Child = AnyNode | FunctionNode;

/**
 * Rewrites async functions as generators, on the same lines, for a program that runs inside `execSync`.
 * Inner code is rewritten first, and each step reads its children's new text through `text`.
 */
export function lowerAsync(source: string): string {
  /** The rewritten ranges so far, in order, none inside another. */
  const done: { start: number; end: number; text: string }[] = [];
  const superHolders = new Set<Child>();

  function text(start: number, end: number): string {
    let result = '';
    let at = end;
    for (let index = done.length - 1; index >= 0; index--) {
      const range = done[index] as (typeof done)[number];
      if (range.start < start) break;
      if (range.end > end) continue;
      result = range.text + source.slice(range.end, at) + result;
      at = range.start;
    }
    return source.slice(start, at) + result;
  }
  const textOf = (node: Child): string => text(node.start, node.end);

  function replace({ start, end }: { start: number; end: number }, replacement: string): void {
    const first = done.findLastIndex((range) => range.start < start) + 1;
    const inside = done.slice(first).filter((range) => range.end <= end).length;
    done.splice(first, inside, { start, end, text: replacement });
  }

  /** A generator has no `super`, so the outermost async function that shares this one's hands it in. */
  function superHolder(ancestors: AnyNode[]): Child | undefined {
    const functions = ancestors.filter(isFunction);
    const method = functions.findLastIndex(({ type }) => type !== 'ArrowFunctionExpression');
    return functions.slice(Math.max(method, 0)).find((node) => node.async);
  }

  function dropAsync(member: Child): void {
    for (const { start, end } of tokenizer(source.slice(member.start, member.end), {
      ecmaVersion: 'latest',
    })) {
      const word = source.slice(member.start + start, member.start + end);
      if (!/^(static|async|function|\*)$/.test(word)) return;
      if (word === 'async' || word === '*')
        replace({ start: member.start + start, end: member.start + end }, ' '.repeat(word.length));
    }
  }

  function lowerFunction(node: FunctionNode, _: unknown, ancestors: AnyNode[]): void {
    if (!node.async) return;
    const parent = ancestors.at(-2);
    const isMethod = parent?.type === 'MethodDefinition' || (parent?.type === 'Property' && parent.method);
    // An arrow's body may sit in parentheses that are not part of its node.
    const start = node.expression ? source.lastIndexOf('=>', node.body.start) + 2 : node.body.start;
    const inner = text(start, node.end);
    const args = /\barguments\b/.test(inner) ? 'arguments' : '[]';
    const body = node.expression ? `{return(${inner})}` : inner;
    const call = `${HELP}.${node.generator ? 'generate' : 'run'}(this,${args},function*()${body})`;
    const declared = superHolders.has(node) ? `const _$super_=(key)=>${HELP}.method(super[key],this);` : '';
    replace({ start, end: node.end }, `{${declared}return ${call}}`);
    dropAsync(isMethod ? parent : node);
  }

  ancestor(parse(source, { ecmaVersion: 'latest' }), {
    Function: lowerFunction,
    AwaitExpression: (node) =>
      replace(node, `${HELP}.got(yield ${HELP}.wait(${text(node.start + 'await'.length, node.end)}))`),
    YieldExpression(node, _, ancestors) {
      if (!node.delegate || !ancestors.findLast(isFunction)?.async) return;
      replace(node, `yield*${HELP}.delegate(${text(source.indexOf('*', node.start) + 1, node.end)})`);
    },
    MemberExpression(node, _, ancestors) {
      const holder = node.object.type === 'Super' && superHolder(ancestors);
      if (!holder) return;
      superHolders.add(holder);
      replace(
        node,
        `_$super_(${node.computed ? textOf(node.property) : JSON.stringify(textOf(node.property))})`,
      );
    },
    ForOfStatement(node) {
      if (!node.await) return;
      const { left, right, body } = node;
      const assignment = `${textOf(left)}=_$result_.value`;
      const step = `const _$result_=yield ${HELP}.wait(_$next_);if(_$result_.done)break;`;
      const head = `for(const _$next_ of ${HELP}.results(${textOf(right)})){${step}${left.type === 'VariableDeclaration' ? assignment : `(${assignment})`};`;
      const missing = source.slice(node.start, body.start).split('\n').length - head.split('\n').length;
      replace(node, `${head}${'\n'.repeat(missing)}${textOf(body)}}`);
    },
  });
  return text(0, source.length);
}

const isFunction = (node: AnyNode): node is AnyNode & FunctionNode => node.type.includes('Function');
