import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wirePort } from '../../../src/sandbox/webcontainer/wire';

/** Both ends of a terminal that echoes, adds CR and noise, and delivers `cut` characters at a time. */
function terminal(cut) {
  const mail = new Map();
  const end = (side) =>
    wirePort({
      side,
      writeLine(line) {
        expect(line.length).toBeLessThan(4096);
        const text = `a warning\n\x1b[0m${line}`.replaceAll('\n', '\r\n');
        for (let at = 0; at < text.length; at += cut)
          for (const port of ports) port.receive(text.slice(at, at + cut));
      },
      post: async (bytes) => String(mail.set(String(mail.size), bytes).size - 1),
      take: async (name) => mail.get(name),
      onBroken: (error) => expect.fail(error),
    });
  const ports = [end('page'), end('helper')];
  return ports;
}

test('messages cross a terminal whole and in order, and their echo is ignored', async () => {
  const message = fc.record(
    {
      text: fc.string({ unit: 'binary' }),
      bytes: fc.array(fc.uint8Array({ maxLength: 3000, size: 'max' }), { maxLength: 2 }),
    },
    { noNullPrototype: true },
  );
  const property = fc.asyncProperty(
    fc.array(message, { minLength: 1 }),
    fc.integer({ min: 1, max: 500 }),
    async (sent, cut) => {
      const [page, helper] = terminal(cut);
      const received = [];
      page.addEventListener('message', () => received.push('echo'));
      await new Promise((resolve) => {
        helper.addEventListener('message', ({ data }) => received.push(data) === sent.length && resolve());
        for (const one of sent) page.postMessage(one);
      });
      expect(received).toEqual(sent);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});
