import { redact } from '../../../common/redact';

/** A shorter key, such as `ollama`, may be an ordinary word of a reply. */
const MIN_UNMISTAKABLE = 12;
const ERROR = /"error"\s*:\s*["{[]|"(type|object)"\s*:\s*"error"|^(event: ?)?error/;

/** Servers quote the key in their errors, and an error can come at any point of a stream that began well. */
export async function* hideKey(stream: AsyncIterable<Uint8Array>, key: string): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let hasFailed = false;
  function cleanLine(line: string): string {
    hasFailed ||= ERROR.test(line);
    if (hasFailed) return redact(line, [key]);
    return key.length >= MIN_UNMISTAKABLE ? line.replaceAll(key, '[hidden]') : line;
  }
  const clean = (lines: string): string => lines.split('\n').map(cleanLine).join('\n');

  // Only whole lines go on, since a piece may end inside the key.
  let rest = '';
  for await (const bytes of stream) {
    const piece = decoder.decode(bytes, { stream: true });
    const end = piece.lastIndexOf('\n') + 1;
    if (end > 0) yield clean(rest + piece.slice(0, end));
    rest = (end > 0 ? '' : rest) + piece.slice(end);
  }
  yield clean(rest + decoder.decode());
}
