import { serializeHead, type Field } from '../../../../kernel/http-wire.ts';
import { codedError } from '../../errors.ts';
import type { Callback } from '../../program.ts';
import { callable } from '../callable.ts';
import type { Incoming } from './incoming.ts';
import { validateHeaderValue, type GivenHeaders } from './headers.ts';
import { Outgoing } from './outgoing.ts';
import { STATUS_CODES } from './status-codes.ts';

export class Response extends Outgoing {
  declare req: Incoming;
  declare statusCode: number;
  declare statusMessage?: string;

  override setUp(req: Incoming): void {
    super.setUp();
    Object.assign(this, { req, statusCode: 200, sendDate: true, _hasBody: req.method !== 'HEAD' });
    if (req.httpVersion === '1.0') this.useChunkedEncodingByDefault = this.shouldKeepAlive = false;
  }

  writeHead(status: number, ...rest: unknown[]): this {
    this._requireUnsent('write');
    const code = Math.trunc(status);
    if (!(code >= 100 && code <= 999))
      throw codedError(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${status}`);
    this._addHeaders((rest.find((arg) => typeof arg === 'object') ?? {}) as GivenHeaders);
    this.statusCode = code;
    this.statusMessage =
      typeof rest[0] === 'string' ? rest[0] : this.statusMessage || (STATUS_CODES[code] ?? 'unknown');
    validateHeaderValue('statusMessage', this.statusMessage);
    if (code < 200 || code === 204 || code === 304) this._hasBody = false;
    this._fixHead(
      `HTTP/1.1 ${code} ${this.statusMessage}`,
      this.sendDate ? { Date: new Date().toUTCString() } : {},
      true,
    );
    return this;
  }

  writeContinue(sent?: Callback): void {
    this.writeInformation(100, {}, sent);
  }

  writeProcessing(sent?: Callback): void {
    this.writeInformation(102, {}, sent);
  }

  writeEarlyHints({ link, ...others }: Record<string, string | string[]>, sent?: Callback): void {
    if (link?.length) this.writeInformation(103, { Link: link, ...others }, sent);
  }

  writeInformation(status: number, headers?: Record<string, string | string[]>, sent?: Callback): void {
    const fields = Object.entries(headers ?? {}).map(([name, value]): Field => [
      name,
      [value].flat().join(', '),
    ]);
    this._writeRaw(serializeHead(`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, fields), sent);
  }

  override _implicitHeader(): void {
    this.writeHead(this.statusCode);
  }
}

export const ServerResponse = callable(Response);
