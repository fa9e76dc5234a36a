import type { Call } from '../../shell/call.ts';
import type { Input } from '../../shell/host.ts';

/** Hands out an input one record at a time, without waiting for more than that record. */
export class Records {
  readonly #call: Call;
  readonly #input: Input;
  #text = '';
  #at = 0;
  /** What ended the last record: nothing, if the input just stopped. */
  ending = '';

  constructor(call: Call, input: Input) {
    this.#call = call;
    this.#input = input;
  }

  /** Whether the next record is already here. */
  get ready(): boolean {
    return this.#at < this.#text.length;
  }

  async #fill(): Promise<boolean> {
    const more = await this.#call.nextText(this.#input);
    if (more === undefined) return false;
    [this.#text, this.#at] = [this.#text.slice(this.#at) + more, 0];
    return true;
  }

  async hasMore(): Promise<boolean> {
    return this.ready || this.#fill();
  }

  /** `findEnd` gives the place and length of the first separator at or after an index. */
  async next(
    findEnd: (text: string, from: number) => [index: number, length: number] | undefined,
  ): Promise<string | undefined> {
    let end;
    while (!(end = findEnd(this.#text, this.#at)) && (await this.#fill()));
    if (!this.ready) return undefined;
    const [index, length] = end ?? [this.#text.length, 0];
    const record = this.#text.slice(this.#at, index);
    this.#at = index + length;
    this.ending = this.#text.slice(index, this.#at);
    return record;
  }

  nextUntil(separator: string): Promise<string | undefined> {
    return this.next((text, from) => {
      const index = text.indexOf(separator, from);
      return index < 0 ? undefined : [index, separator.length];
    });
  }
}
