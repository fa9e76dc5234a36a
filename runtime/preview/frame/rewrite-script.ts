import { parse, type AnyNode, type Literal } from 'acorn';
import { ancestor } from 'acorn-walk';

/** The global through which rewritten code reaches the preview. */
export const HOOKS = '__preview';

const GLOBALS = ['window', 'document', 'self', 'globalThis'];

/**
 * Points imports at the addresses that `resolve` gives, guards loops, and passes `location` through a hook,
 * since a page cannot be given another. Lines keep their numbers.
 * Code that does not parse is left for the browser to report.
 */
export function rewriteScript(source: string, url: string, resolve: (specifier: string) => string): string {
  const tree = /\b(import|export|location|for|while)\b/.test(source) && parseEither(source);
  if (!tree) return source;
  const edits: [start: number, end: number, text: string][] = [];

  function specifier({ source: from }: { source?: Literal | null }): void {
    if (from) edits.push([from.start, from.end, JSON.stringify(resolve(String(from.value)))]);
  }

  function place(node: AnyNode, parent: AnyNode | undefined): void {
    if (isTarget(node, parent) || (parent?.type === 'Property' && parent.shorthand)) return;
    const assigned = parent?.type === 'AssignmentExpression' && parent.left === node;
    const hooked = `${HOOKS}.place(${source.slice(node.start, node.end)})`;
    edits.push([node.start, node.end, assigned ? `${hooked}.href` : hooked]);
  }

  function loop({ body }: { body: AnyNode }): void {
    // A function's text may be run in a worker, which has no hooks.
    edits.push([body.start, body.start, `{globalThis.${HOOKS}?.loop();`], [body.end, body.end, '}']);
  }

  ancestor(tree, {
    WhileStatement: loop,
    DoWhileStatement: loop,
    ForStatement: loop,
    ForOfStatement: loop,
    ImportDeclaration: specifier,
    ExportAllDeclaration: specifier,
    ExportNamedDeclaration: specifier,
    ImportExpression({ start }) {
      edits.push([start, start + 'import'.length, `${HOOKS}.importFrom(${JSON.stringify(url)})`]);
    },
    MetaProperty({ meta, start, end }) {
      if (meta.name === 'import') edits.push([start, end, `${HOOKS}.meta(${JSON.stringify(url)})`]);
    },
    Identifier(node, _, path) {
      if (node.name === 'location') place(node, path.at(-2) as AnyNode);
    },
    MemberExpression(node, _, path) {
      const { object, property, computed } = node;
      if (computed || object.type !== 'Identifier' || property.type !== 'Identifier') return;
      if (property.name === 'location' && GLOBALS.includes(object.name)) place(node, path.at(-2) as AnyNode);
    },
  });

  let code = '';
  let done = 0;
  for (const [start, end, text] of edits.sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    code += source.slice(done, start) + text;
    done = end;
  }
  return code + source.slice(done);
}

/** A place that is written to other than by a plain assignment, where a call may not stand. */
function isTarget(node: AnyNode, parent: AnyNode | undefined): boolean {
  if (!parent) return false;
  if (/^(For(In|Of)Statement|AssignmentPattern)$/.test(parent.type))
    return 'left' in parent && parent.left === node;
  return /^(UpdateExpression|ArrayPattern|ObjectPattern|RestElement)$/.test(parent.type);
}

function parseEither(source: string): AnyNode | undefined {
  for (const sourceType of ['module', 'script'] as const) {
    try {
      // An onclick attribute is a function's body.
      return parse(source, { ecmaVersion: 'latest', sourceType, allowReturnOutsideFunction: true });
    } catch {
      continue;
    }
  }
  return undefined;
}
