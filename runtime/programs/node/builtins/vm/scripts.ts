import { parse, type AnyNode, type Statement } from 'acorn';
import { simple } from 'acorn-walk';
import type { Compiler, Target } from '../../compile/compiler.ts';
import { redirectImports } from '../../compile/dynamic-imports.ts';
import { applyEdits, insert, type Edit } from '../../compile/edits.ts';
import { Reader } from '../../compile/statements.ts';
import { locating } from '../../compile/syntax-errors.ts';
import { codedError } from '../../errors.ts';
import type { Context } from './context.ts';

const STRICT = /^\s*(["'])use strict\1;?/;

export interface Run {
  compiler: Compiler;
  target: Target;
  importer: unknown;
  timeout?: number;
}

/**
 * Runners wrap each module in one function expression. That declares nothing, so it needs no parser, and its compiled
 * code serves every context. Returns undefined for any other script.
 */
export function compileExpression(
  code: string,
  compiler: Compiler,
  target: Target,
): ReturnType<Compiler['script']> | undefined {
  const strict = STRICT.exec(code)?.[0] ?? '';
  if (!/^\s*(\(|this\s*$|async\s*\()/.test(code.slice(strict.length, strict.length + 100))) return undefined;
  const end = code.trimEnd();
  const expression = end.slice(strict.length, end.endsWith(';') ? -1 : undefined);
  const head = `${strict && '"use strict";'}return(`;
  const columnOffset = (target.columnOffset ?? 0) + strict.length - head.length;
  try {
    return compiler.script(`${head}${expression}\n)`, [], { ...target, columnOffset });
  } catch {
    return undefined;
  }
}

/** Runs a script whose declarations outlive it, and returns the value of its last statement. */
export function runScript(
  code: string,
  context: Context,
  { compiler, target, importer, timeout }: Run,
): unknown {
  const tree = locating(code, target.name, () => parse(code, { ecmaVersion: 'latest' }));
  const statements = tree.body as Statement[];
  const { variables, assigned, loops } = survey(tree);
  const functions = statements.flatMap((node) => (node.type === 'FunctionDeclaration' ? node.id.name : []));
  const lexical = statements.flatMap((node) => {
    if (node.type === 'ClassDeclaration') return node.id.name;
    return node.type === 'VariableDeclaration' && node.kind !== 'var' ? namesIn(code, node) : [];
  });
  const hoisted = variables.flatMap((node) => namesIn(code, node));
  const isStrict = statements.some((node) => 'directive' in node && node.directive === 'use strict');
  for (const name of hoisted) if (!(name in context.global)) context.global[name] = undefined;
  if (!isStrict) for (const name of assigned) context.implicit.add(name);

  // Sloppy code assigns its `var`s through the scope. Strict code keeps them to itself, so they are copied.
  const accessors = lexical.map(
    (name) => `get ${name}(){return ${name}},set ${name}(_$value_){${name}=_$value_}`,
  );
  const head = `${isStrict ? '"use strict";' : ''}{void _$run_.declare({${functions}},{${accessors}});`;
  const tail = isStrict ? `\n;let _$end_=_$run_.declare({${hoisted}},{})}` : '\n}';
  const body = redirectImports(timeout ? applyEdits(code, loops) : code);
  const deadline = performance.now() + (timeout ?? Infinity);
  const helpers = {
    declare(values: object, live: object): void {
      Object.assign(context.global, values);
      Object.defineProperties(context.declared, Object.getOwnPropertyDescriptors(live));
    },
    check(): true {
      if (running && performance.now() > deadline)
        throw codedError(
          Error,
          'ERR_SCRIPT_EXECUTION_TIMEOUT',
          `Script execution timed out after ${timeout}ms`,
        );
      return true;
    },
  };
  const evaluate = compiler.script(
    'with(_$scope_){const _$imp_=_$importer_;return eval(_$code_)}',
    ['_$scope_', '_$code_', '_$run_', '_$importer_'],
    { name: 'node:vm' },
  );
  compiler.shifts.set(target.name, {
    line: target.lineOffset ?? 0,
    column: (target.columnOffset ?? 0) - head.length,
  });
  let running = true;
  try {
    return evaluate.call(
      context.global,
      context.scope,
      compiler.code(head + body + tail, target),
      helpers,
      importer,
    );
  } finally {
    running = false;
  }
}

const namesIn = (code: string, { start, kind }: { start: number; kind: string }): string[] =>
  new Reader(code, start + kind.length).declaredNames();

/** The script's own `var` statements, each name that it assigns to, and edits that make its loops watch the time. */
function survey(tree: AnyNode): {
  variables: { start: number; kind: string }[];
  assigned: string[];
  loops: Edit[];
} {
  const variables: { start: number; kind: string }[] = [];
  const assigned: string[] = [];
  const loops: Edit[] = [];
  const assigns = ({ left }: { left: AnyNode }): void =>
    void (left.type === 'Identifier' && assigned.push(left.name));
  const watch = ({ body }: { body: AnyNode }): void =>
    void loops.push(insert(body.start, '{_$run_.check();'), insert(body.end, '}'));
  simple(tree, {
    VariableDeclaration: (node) => node.kind === 'var' && variables.push(node),
    // Nodes are met after all that lies within them.
    Function(node) {
      while ((variables.at(-1)?.start ?? -1) > node.start) variables.pop();
    },
    AssignmentExpression: assigns,
    ForInStatement: assigns,
    ForOfStatement: (node) => (assigns(node), watch(node)),
    ForStatement: watch,
    WhileStatement: watch,
    DoWhileStatement: watch,
  });
  return { variables, assigned, loops };
}
