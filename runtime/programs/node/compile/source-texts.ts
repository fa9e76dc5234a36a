import { isInPackages } from '../../../files/paths.ts';
import { decode } from '../../../kernel/bytes.ts';
import type { Kernel } from '../../../kernel/kernel.ts';

const MAX_CHARACTERS = 48 * 2 ** 20;

/**
 * The text of packages' files, kept from one process to the next. A file that has not changed needs no call to the
 * supervisor, and gives the very string by which its compiled code is kept.
 */
export class SourceTexts {
  readonly #known = new Map<string, { version: number; text: string }>();
  #characters = 0;

  read({ files, denyRules }: Kernel, path: string): string {
    // Only a real read is checked against the rules.
    const version = isInPackages(path) && !denyRules?.length ? files.find(path)?.inode.version : undefined;
    const known = this.#known.get(path);
    if (known && known.version === version) return known.text;
    const text = decode(files.read(path));
    if (version === undefined) return text;
    if ((this.#characters += text.length) > MAX_CHARACTERS) {
      this.#known.clear();
      this.#characters = text.length;
    }
    this.#known.set(path, { version, text });
    return text;
  }
}
