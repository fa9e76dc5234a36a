import { normalName } from '../../../common/python-names.ts';
import { Failure } from '../../shell/errors.ts';
import { parseToml } from './pyproject.ts';

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`;
const literally = (text: string): string => text.replace(/[^\w-]/g, '\\$&');

/** Takes the packages named out of one list in pyproject.toml, and adds these lines. The rest of the text stays as it is. */
export function withRequirements(
  text: string,
  [table = '', key = '']: string[],
  names: string[],
  lines: string[],
): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const added = lines.map((line) => `    ${JSON.stringify(line)},${newline}`).join('');
  const section = new RegExp(String.raw`^\[${literally(table)}\][^]*?(?=\s*^\[|\s*(?![^]))`, 'm');
  const list = new RegExp(String.raw`^("?${literally(key)}"?\s*=\s*\[)((?:${STRING}|#.*|[^\]"'#])*)\]`, 'm');
  const token = new RegExp(String.raw`#.*|${STRING}|\S`, 'g');
  const item = new RegExp(String.raw`#.*|\{[^}]*\}|\s*(${STRING})[ \t]*,?(?:[ \t]*#.*)?`, 'g');

  function edited(_: string, start: string, items: string): string {
    const kept = items.replace(item, (whole, quoted?: string) =>
      names.includes(normalName(quoted?.match(/[\w.-]+/)?.[0] ?? '')) ? '' : whole,
    );
    if (lines.length === 0) return `${start}${kept}]`;
    // The last item may lack its comma, and be followed by a comment.
    const last = [...kept.matchAll(token)].findLast(([text]) => !text.startsWith('#'));
    const end = last && last[0] !== ',' ? last.index + last[0].length : undefined;
    const closed = (end ? `${kept.slice(0, end)},${kept.slice(end)}` : kept).trimEnd();
    return `${start}${closed}${newline}${added}]`;
  }
  const fresh = lines.length > 0 ? `${newline}${key} = [${newline}${added}]` : '';
  const result = section.test(text)
    ? text.replace(section, (body) => (list.test(body) ? body.replace(list, edited) : body + fresh))
    : text + (fresh && `${newline}[${table}]${fresh}${newline}`);
  try {
    parseToml(result, 'pyproject.toml');
  } catch {
    throw new Failure(
      `pyproject.toml was left as it is, since ${table}.${key} could not be edited. Edit it yourself.`,
    );
  }
  return result;
}
