import type { SandboxFiles } from '../../sandbox/sandbox';

/** A file's text with `\n` endings and no BOM, whichever editor saved it. */
export function decodeText(bytes: Uint8Array): string {
  return decode(bytes).replace(/\r\n?/g, '\n');
}

function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if (first === 0xff && second === 0xfe) return new TextDecoder('utf-16le').decode(bytes);
  if (first === 0xfe && second === 0xff) return new TextDecoder('utf-16be').decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

/** Follows symlinks. Undefined where that leads to no file in the workspace. */
export async function readText(files: SandboxFiles, path: string): Promise<string | undefined> {
  const real = await files.realPath(path);
  const node = real ? await files.read(real) : undefined;
  return node?.kind === 'file' ? decodeText(node.bytes) : undefined;
}
