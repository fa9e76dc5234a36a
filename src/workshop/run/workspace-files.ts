import { bytesOf, exactText } from '../../../common/encodings';
import type { FileChange, FileNode, Sandbox } from '../../sandbox/sandbox';

export function asFiles(texts: Record<string, string>): FileChange[] {
  return Object.entries(texts).map(([path, text]) => ({
    path,
    node: { kind: 'file', bytes: bytesOf(text), executable: false },
  }));
}

async function nodesIn({ files }: Sandbox): Promise<{ path: string; node: FileNode }[]> {
  const read = (await files.list('')).map(async ({ path }) => ({ path, node: await files.read(path) }));
  return (await Promise.all(read)).flatMap(({ path, node }) => (node ? [{ path, node }] : []));
}

export async function textsIn(sandbox: Sandbox): Promise<Record<string, string>> {
  const nodes = await nodesIn(sandbox);
  return Object.fromEntries(
    nodes.flatMap(({ path, node }) => (node.kind === 'file' ? [[path, exactText(node.bytes) ?? '']] : [])),
  );
}
