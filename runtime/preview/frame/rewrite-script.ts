import { parse, type AnyNode, type Literal } from 'acorn';
import { ancestor } from 'acorn-walk';

/** The global through which rewritten code reaches the preview. */
export const HOOKS = '__preview';

type Edit = [start: number, end: number, text: string];

/**
 * Points imports at the addresses that `resolve` gives, guards loops, and passes `location` through a hook,
 * since a page cannot be given another. Lines keep their numbers.
 * Code that does not parse is left for the browser to report.
 */
export function rewriteScript(
  source: string,
  url: string,
  resolve: (specifier: string, offset: number) => string,
): string {
  const tree = /\b(import|export|location|for|while)\b/.test(source) && parseEither(source);
  if (!tree) return source;
  const edits: Edit[] = [];
  // At one place, what closes stands before what opens. The walk visits the inner node first, and the
  // outer must open before it.
  const closings: Edit[] = [];
  const wrap = ({ start, end }: AnyNode, open: string, close: string): void => {
    edits.push([start, start, open]);
    closings.push([end, end, close]);
  };

  function specifier({ source: from }: { source?: Literal | null }): void {
    if (from) edits.push([from.start, from.end, JSON.stringify(resolve(String(from.value), from.start))]);
  }

  /** The hook changes nothing unless the value is the real `location`, or the window or document that holds it. */
  function hook(name: 'place' | 'holder', node: AnyNode, path: AnyNode[]): void {
    // After `new`, the hook's brackets would be taken for the constructor's.
    if (path.some((outer) => outer.type === 'NewExpression' && outer.callee.start === node.start)) return;
    wrap(node, ` ${HOOKS}.${name}((`, '))');
  }

  function loop({ body }: { body: AnyNode }): void {
    // A function's text may be run in a worker, which has no hooks.
    wrap(body, `{globalThis.${HOOKS}?.loop();`, '}');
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
      if (node.name !== 'location') return;
      if (isOnlyRead(node, path.at(-2) as AnyNode)) hook('place', node, path as AnyNode[]);
    },
    MemberExpression({ object, property, computed }, _, path) {
      if (!computed && isLocation(property) && object.type !== 'Super' && !mayShortCircuit(object))
        hook('holder', object, path as AnyNode[]);
    },
    VariableDeclarator({ id, init }, _, path) {
      const takes = (part: AnyNode): boolean => part.type === 'Property' && isLocation(part.key);
      if (init && id.type === 'ObjectPattern' && id.properties.some(takes))
        hook('holder', init, path as AnyNode[]);
    },
  });

  let code = '';
  let done = 0;
  for (const [start, end, text] of [...closings, ...edits.reverse()].sort(
    (a, b) => a[0] - b[0] || a[1] - b[1],
  )) {
    code += source.slice(done, start) + text;
    done = end;
  }
  return code + source.slice(done);
}

const isLocation = (node: AnyNode): boolean => node.type === 'Identifier' && node.name === 'location';

/** Elsewhere a call may not stand in its place. The walk does not visit the targets of assignments at all. */
function isOnlyRead(node: AnyNode, parent: AnyNode): boolean {
  if (parent.type === 'ForInStatement' || parent.type === 'ForOfStatement') return parent.left !== node;
  return parent.type !== 'UpdateExpression' && !(parent.type === 'Property' && parent.shorthand);
}

/** In `a?.b.location`, a hook around `a?.b` would keep the rest from being skipped. */
function mayShortCircuit(node: AnyNode): boolean {
  if (node.type === 'MemberExpression') return node.optional || mayShortCircuit(node.object);
  return node.type === 'CallExpression' && (node.optional || mayShortCircuit(node.callee));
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
