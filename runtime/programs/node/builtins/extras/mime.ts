import { codedError, named } from '../../errors.ts';

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const PARAMETER = /;\s*([^;=]*)(?:=(?:"((?:\\.|[^"\\])*)"?[^;]*|([^;]*)))?/g;

export class MIMEParams extends Map<string, string> {
  override get(name: string): string {
    return super.get(name) ?? (null as never);
  }

  override toString(): string {
    const quoted = (value: string): string =>
      TOKEN.test(value) ? value : `"${value.replace(/["\\]/g, '\\$&')}"`;
    return [...this].map(([name, value]) => `${name}=${quoted(value)}`).join(';');
  }
}

export class MIMEType {
  type: string;
  subtype: string;
  readonly params = new MIMEParams();

  constructor(given: string) {
    const [, type = '', subtype = '', rest = ''] =
      /^([^/]*)\/([^;]*?)\s*(;.*)?$/s.exec(String(given).trim()) ?? [];
    if (!TOKEN.test(type) || !TOKEN.test(subtype)) {
      const part = TOKEN.test(type) ? 'subtype' : 'type';
      throw codedError(
        TypeError,
        'ERR_INVALID_MIME_SYNTAX',
        `The MIME syntax for a ${part} in "${given}" is invalid`,
      );
    }
    this.type = type.toLowerCase();
    this.subtype = subtype.toLowerCase();
    for (const [, name = '', quoted, bare] of rest.matchAll(PARAMETER)) {
      const value = quoted?.replace(/\\(.)/g, '$1') ?? (bare?.trimEnd() || undefined);
      if (TOKEN.test(name) && value !== undefined && !this.params.has(name.toLowerCase()))
        this.params.set(name.toLowerCase(), value);
    }
  }

  get essence(): string {
    return `${this.type}/${this.subtype}`;
  }

  toString(): string {
    return this.essence + (this.params.size > 0 ? `;${this.params}` : '');
  }

  toJSON(): string {
    return this.toString();
  }
}

named({ MIMEType, MIMEParams });
