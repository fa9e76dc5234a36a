import { headerOf, HttpParser, keepsAlive, type Head } from '../../../../kernel/http-wire.ts';
import { asBuffer } from '../buffer.ts';
import { METHODS } from './status-codes.ts';

/** `HTTPParser` of `_http_common`, which nock and msw read requests with. Its callbacks are numbered properties. */
export class HTTPParser {
  static REQUEST = 1;
  static RESPONSE = 2;
  static kOnMessageBegin = 0;
  static kOnHeaders = 1;
  static kOnHeadersComplete = 2;
  static kOnBody = 3;
  static kOnMessageComplete = 4;
  static kOnExecute = 5;
  static kOnTimeout = 6;
  [callback: number]: ((...args: unknown[]) => unknown) | undefined;
  #parser?: HttpParser;

  initialize(type: number): void {
    this.#parser = new HttpParser({
      answering: type === HTTPParser.RESPONSE ? () => 'GET' : undefined,
      onHead: (head) => this.#onHead(head, type === HTTPParser.RESPONSE),
      onBody: (bytes) => this[HTTPParser.kOnBody]?.(asBuffer(bytes)),
      onEnd: () => this[HTTPParser.kOnMessageComplete]?.(),
    });
  }

  /** Returns the number of bytes taken, or the error. */
  execute(bytes: Uint8Array): number | Error {
    try {
      this.#parser?.push(bytes);
      return bytes.length;
    } catch (error) {
      if (!/^HPE_/.test(Object(error).code)) throw error;
      return error as Error;
    }
  }

  finish(): void {
    this.#parser?.finish();
  }

  free(): void {}

  close(): void {}

  #onHead(head: Head, isResponse: boolean): undefined {
    const { line, headers } = head;
    const start = isResponse
      ? [undefined, undefined, Number(line[1]), line[2]]
      : [METHODS.indexOf(line[0]), line[1], undefined, undefined];
    const minor = Number(line[isResponse ? 0 : 2].at(-1));
    const upgrade = headerOf(head, 'upgrade') !== undefined;
    this[HTTPParser.kOnMessageBegin]?.();
    this[HTTPParser.kOnHeadersComplete]?.(1, minor, headers.flat(), ...start, upgrade, keepsAlive(head));
  }
}
