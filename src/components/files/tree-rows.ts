import type { FileRecord } from '../../harness/log/entry';
import type { FileTable } from '../../harness/log/files';
import { folderOf, foldersAbove, nameOf } from '../../projects/paths';

interface TreeNode {
  path: string;
  name: string;
  kind: FileRecord['kind'];
}

export interface Row extends TreeNode {
  depth: number;
  /** Its place among its siblings, for a screen reader: most rows are not in the page. */
  position: number;
  siblings: number;
}

/** Each folder's children, by its path; '' is the root. */
export type Tree = Map<string, TreeNode[]>;

const collator = new Intl.Collator('en', { numeric: true });

export function treeOf(files: FileTable): Tree {
  const tree: Tree = new Map([['', []]]);
  const add = (path: string, kind: TreeNode['kind']): void => {
    if (tree.has(path)) return;
    if (kind === 'folder') tree.set(path, []);
    add(folderOf(path), 'folder');
    tree.get(folderOf(path))?.push({ path, name: nameOf(path), kind });
  };
  for (const [path, { kind }] of files) add(path, kind);
  return tree;
}

/** What is in sight: folders first, and the contents of those that are open. */
export function rowsOf(tree: Tree, isOpen: (path: string) => boolean, folder = '', depth = 0): Row[] {
  const rank = ({ kind }: TreeNode): number => (kind === 'folder' ? 0 : 1);
  const children =
    tree.get(folder)?.sort((a, b) => rank(a) - rank(b) || collator.compare(a.name, b.name)) ?? [];
  return children.flatMap((node, index) => [
    { ...node, depth, position: index + 1, siblings: children.length },
    ...(node.kind === 'folder' && isOpen(node.path) ? rowsOf(tree, isOpen, node.path, depth + 1) : []),
  ]);
}

/** The files whose path has every word of the query, under their folders. */
export function filtered(files: FileTable, query: string): FileTable {
  const words = query.toLowerCase().split(/\s+/);
  const matches = (path: string): boolean => words.every((word) => path.toLowerCase().includes(word));
  return new Map([...files].filter(([path]) => matches(path)));
}

/** The topmost file that a search shows. */
export function firstMatch(files: FileTable, query: string): string | undefined {
  return rowsOf(treeOf(filtered(files, query)), () => true).find(({ kind }) => kind !== 'folder')?.path;
}

/** Each path, and each folder above one. */
export function withParents(paths: string[]): Set<string> {
  return new Set(paths.flatMap((path) => [path, ...foldersAbove(path)]));
}
