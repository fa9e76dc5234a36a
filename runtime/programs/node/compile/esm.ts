import {
  parse,
  type AnyNode,
  type CallExpression,
  type Identifier,
  type ImportAttribute,
  type Literal,
  type Pattern,
} from 'acorn';
import { ancestor } from 'acorn-walk';
import { applyEdits, insert, overwrite, type Edit } from './edits.ts';

/** Stands in for the keyword in `import()` and `import.meta`, and is as long. */
export const IMPORT = '_$imp_';
/** Holds `export default`'s value. */
export const DEFAULT = '_$def_';

/** An export of another module, or with no name, its whole namespace. */
export interface Reference {
  from: string;
  name?: string;
}

/** An ES module taken apart: a plain function body, and what it imports and exports. */
export interface ParsedModule {
  body: string;
  /** Specifiers in order, each with its `type` attribute. */
  requests: Map<string, string | undefined>;
  /** By local name. `at` is where the source names it. */
  imports: Map<string, Reference & { at: number }>;
  /** The local name behind each export. */
  locals: Map<string, string>;
  reexports: Map<string, Reference & { at: number }>;
  stars: string[];
  /** Names that some function assigns to, and whose value may so change after the module has run. */
  reassigned: Set<string>;
  topLevelAwait: boolean;
}

export function parseModule(source: string): ParsedModule {
  const tree = parse(source, { ecmaVersion: 'latest', sourceType: 'module' });
  const edits: Edit[] = [];
  const parsed: ParsedModule = {
    body: '',
    requests: new Map(),
    imports: new Map(),
    locals: new Map(),
    reexports: new Map(),
    stars: [],
    reassigned: new Set(),
    topLevelAwait: false,
  };
  const replace = (start: number, end: number, text = ';'): number =>
    edits.push(overwrite(source, start, end, text));

  function request(node: { source?: Literal | null; attributes: ImportAttribute[] }): string {
    const specifier = String(node.source?.value);
    const type = node.attributes.find(({ key }) => nameOf(key) === 'type')?.value.value;
    parsed.requests.set(specifier, type as string | undefined);
    return specifier;
  }

  for (const node of tree.body) {
    if (node.type === 'ImportDeclaration') {
      const from = request(node);
      for (const specifier of node.specifiers) {
        const named = specifier.type === 'ImportSpecifier' ? nameOf(specifier.imported) : 'default';
        const name = specifier.type === 'ImportNamespaceSpecifier' ? undefined : named;
        parsed.imports.set(specifier.local.name, { from, name, at: specifier.start });
      }
      replace(node.start, node.end);
    } else if (node.type === 'ExportAllDeclaration') {
      if (node.exported) parsed.reexports.set(nameOf(node.exported), { from: request(node), at: node.start });
      else parsed.stars.push(request(node));
      replace(node.start, node.end);
    } else if (node.type === 'ExportNamedDeclaration') {
      const { declaration } = node;
      const from = node.source ? request(node) : undefined;
      for (const { exported, local, start: at } of node.specifiers) {
        if (from === undefined) parsed.locals.set(nameOf(exported), nameOf(local));
        else parsed.reexports.set(nameOf(exported), { from, name: nameOf(local), at });
      }
      const declared = declaration?.type === 'VariableDeclaration' ? declaration.declarations : [declaration];
      for (const name of declared.flatMap((each) => boundNames(each?.id))) parsed.locals.set(name, name);
      replace(node.start, declaration?.start ?? node.end);
    } else if (node.type === 'ExportDefaultDeclaration') {
      const { declaration } = node;
      const declares = declaration.type === 'FunctionDeclaration' || declaration.type === 'ClassDeclaration';
      parsed.locals.set('default', (declares && declaration.id?.name) || DEFAULT);
      if (declares && declaration.id) replace(node.start, declaration.start);
      else if (declaration.type === 'FunctionDeclaration') {
        const head = `${declaration.async ? 'async ' : ''}function${declaration.generator ? '*' : ' '}${DEFAULT}`;
        replace(node.start, source.indexOf('(', declaration.start), `;${head}`);
      } else {
        replace(node.start, source.indexOf('default', node.start) + 'default'.length, `const ${DEFAULT} =`);
        if (source[node.end - 1] !== ';') edits.push(insert(node.end, ';'));
      }
    }
  }

  for (const [exported, local] of parsed.locals) {
    const imported = parsed.imports.get(local);
    if (!imported) continue;
    parsed.locals.delete(exported);
    parsed.reexports.set(exported, imported);
  }

  function assigns(target: AnyNode, ancestors: AnyNode[]): void {
    if (inFunction(ancestors)) for (const name of boundNames(target)) parsed.reassigned.add(name);
  }
  ancestor(tree, {
    ImportExpression: ({ start }) => replace(start, start + IMPORT.length, IMPORT),
    MetaProperty: ({ start, meta }) => meta.name === 'import' && replace(start, meta.end, IMPORT),
    AssignmentExpression: (node, _, ancestors) => assigns(node.left, ancestors),
    UpdateExpression: (node, _, ancestors) => assigns(node.argument, ancestors),
    ForInStatement: (node, _, ancestors) => assigns(node.left, ancestors),
    ForOfStatement(node, _, ancestors) {
      assigns(node.left, ancestors);
      parsed.topLevelAwait ||= node.await && !inFunction(ancestors);
    },
    CallExpression: (node) => edits.push(...evalEdits(source, node)),
    VariableDeclaration: (node, _, ancestors) =>
      (parsed.topLevelAwait ||= node.kind === 'await using' && !inFunction(ancestors)),
    AwaitExpression: (_node, _, ancestors) => (parsed.topLevelAwait ||= !inFunction(ancestors)),
  });

  parsed.body = applyEdits(source, edits);
  return parsed;
}

const IMPORT_CALL = /(?<![.\w$])import(?=\s*\()/g;

export const mayImport = (source: string): boolean => source.search(IMPORT_CALL) >= 0;

/** `eval` cannot be wrapped without losing its scope, so an `import()` in its text is redirected where it is written. */
function evalEdits(source: string, { callee, arguments: [code] }: CallExpression): Edit[] {
  const called = callee.type === 'SequenceExpression' ? callee.expressions.at(-1) : callee;
  if (called?.type !== 'Identifier' || called.name !== 'eval' || !code) return [];
  return [...source.slice(code.start, code.end).matchAll(IMPORT_CALL)].map(({ index }) => ({
    start: code.start + index,
    end: code.start + index + IMPORT.length,
    text: IMPORT,
  }));
}

/** Points a script's `import()` calls at our loader. */
export function redirectImports(source: string): string {
  if (!mayImport(source)) return source;
  const edits: Edit[] = [];
  ancestor(parseScript(source), {
    ImportExpression: ({ start }) => edits.push({ start, end: start + IMPORT.length, text: IMPORT }),
    CallExpression: (node) => edits.push(...evalEdits(source, node)),
  });
  return applyEdits(source, edits);
}

export function parseScript(source: string): AnyNode {
  return parse(source, { ecmaVersion: 'latest', allowReturnOutsideFunction: true });
}

const nameOf = (node: Identifier | Literal): string =>
  node.type === 'Identifier' ? node.name : String(node.value);

const inFunction = (ancestors: AnyNode[]): boolean =>
  ancestors.some(({ type }) => type.includes('Function') || type === 'PropertyDefinition');

function boundNames(node: AnyNode | Pattern | null | undefined): string[] {
  switch (node?.type) {
    case 'Identifier':
      return [node.name];
    case 'ObjectPattern':
      return node.properties.flatMap((property) =>
        boundNames(property.type === 'Property' ? property.value : property),
      );
    case 'ArrayPattern':
      return node.elements.flatMap(boundNames);
    case 'AssignmentPattern':
      return boundNames(node.left);
    case 'RestElement':
      return boundNames(node.argument);
    default:
      return [];
  }
}
