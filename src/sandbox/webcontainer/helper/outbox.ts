type Stream = 'stdout' | 'stderr';

/** Gathers output into few messages: a loop of `echo` would otherwise cross the terminal once for each line. */
export class Outbox {
  /** Bytes that the page has not confirmed yet. */
  backlog = 0;
  readonly #send: (stream: Stream, bytes: Uint8Array) => Promise<void>;
  #stream: Stream = 'stdout';
  #chunks: Uint8Array[] = [];

  constructor(send: (stream: Stream, bytes: Uint8Array) => Promise<void>) {
    this.#send = send;
  }

  add(stream: Stream, bytes: Uint8Array): void {
    if (stream !== this.#stream) this.flush();
    if (this.#chunks.length === 0) setTimeout(() => this.flush());
    this.#stream = stream;
    this.#chunks.push(bytes);
    this.backlog += bytes.length;
  }

  flush(): void {
    if (this.#chunks.length === 0) return;
    const bytes = Buffer.concat(this.#chunks.splice(0));
    const confirm = (): void => void (this.backlog -= bytes.length);
    this.#send(this.#stream, bytes).then(confirm, confirm);
  }
}
