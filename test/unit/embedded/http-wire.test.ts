import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HttpParser, serializeHead } from '../../../runtime/kernel/http-wire';

function parse(wire, cuts = []) {
  const messages = [];
  const parser = new HttpParser({
    onHead: (head) => void messages.push({ target: head.line[1], body: '', ended: false }),
    onBody: (bytes) => (messages.at(-1).body += Buffer.from(bytes).toString('latin1')),
    onEnd: () => (messages.at(-1).ended = true),
  });
  const edges = [0, ...cuts.map((cut) => cut % (wire.length + 1)).sort((a, b) => a - b), wire.length];
  edges.slice(1).forEach((end, at) => parser.push(Buffer.from(wire.slice(edges[at], end), 'latin1')));
  return messages;
}

const chunk = fc.string({ unit: fc.constantFrom('a', '0', '\r', '\n', '\xff'), minLength: 1 });

test('requests come out the same wherever the bytes are cut', () => {
  const property = fc.property(fc.array(chunk), fc.array(fc.nat()), (chunks, cuts) => {
    const body = chunks.join('');
    const framed = chunks.map((part) => `${part.length.toString(16)}\r\n${part}\r\n`).join('');
    const wire =
      `POST /chunked HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n${framed}0\r\n\r\n` +
      `PUT /sized HTTP/1.1\r\ncontent-length: ${body.length}\r\n\r\n${body}GET /empty HTTP/1.1\r\n\r\n`;
    expect(parse(wire, cuts)).toEqual([
      { target: '/chunked', body, ended: true },
      { target: '/sized', body, ended: true },
      { target: '/empty', body: '', ended: true },
    ]);
  });
  fc.assert(property, { seed: 1 });
});

test('what is not HTTP is refused, and a header cannot smuggle in another', () => {
  expect(() => parse('hello\r\n\r\n')).toThrow('Parse Error');
  expect(() => parse('GET / HTTP/1.1\r\nContent-Length: -1\r\n\r\n')).toThrow('Parse Error');
  expect(() => parse(`GET / HTTP/1.1\r\nA: ${'a'.repeat(70_000)}`)).toThrow('Header overflow');
  expect(() => serializeHead('GET / HTTP/1.1', [['A', 'b\r\nC: d']])).toThrow('cannot carry');
});
