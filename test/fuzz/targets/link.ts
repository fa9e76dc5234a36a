import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { deflateRawSync } from 'node:zlib';
import { baseText } from '../../../src/share/link/bases';
import { permissionsOfLink, openLink, readLink, tokenIn } from '../../../src/share/link/open-link';
import { unpackToken } from '../../../src/share/link/token';
import { mutateBytes, mutateJson, mutateText, several } from '../mutate';
import { emptyStore, useSessions } from '../stored';
import { Refusal, type Target } from '../target';

const frozen = (kind: string) => tokenIn(readFileSync(`test/frozen/link-1-${kind}.txt`, 'utf8'))!;
const SAMPLES = [
  ...['playground', 'run'].map((kind) => unpackToken(frozen(kind), baseText)),
  {
    kind: 'playground',
    project: 'small',
    suggestion: { url: 'http://localhost:11434/v1', model: 'qwen3' },
    settings: {
      mode: 'auto',
      rules: [{ effect: 'allow', path: 'a' }],
      mcpServers: [{ name: 'm', url: 'http://localhost' }],
    },
    files: [{ path: 'a' }, { path: 'a/b', base64: 'AP8B', executable: true }, { path: 'c', target: 'a/b' }],
  },
].map((value) => JSON.stringify(value));
const WORDS = ['@e0', '@e99', '@b0', '@s0', '@@', 'run', 'playground', 'config', 'rewind', 'compaction'];

/** With the right length and checksum, whatever it holds. */
function tokenOf(json: string, spoil = (deflated: Buffer) => deflated): string {
  const checksum = createHash('sha256').update(json).digest('hex').slice(0, 8);
  const data = spoil(deflateRawSync(json, { level: 1 })).toString('base64url') + checksum;
  return `1.0.${data.length.toString(36)}.${data}`;
}

export default {
  make(random) {
    const sample = random.pick(SAMPLES);
    if (random.oneIn(10)) return mutateText(random, `#/open/${tokenOf(sample)}`, ['%', '%25', '25', '%2E']);
    if (random.oneIn(20)) return tokenOf(sample, (deflated) => mutateBytes(random, deflated));
    if (random.oneIn(20)) return tokenOf(mutateText(random, sample));
    return tokenOf(several(random, sample, (json) => mutateJson(random, json, WORDS)));
  },
  async read(pasted) {
    const token = tokenIn(pasted);
    if (token === undefined) throw new Refusal('This is not a link.');
    const shared = readLink(token);
    permissionsOfLink(shared);
    const store = emptyStore();
    await openLink(store, shared, 'refused');
    await useSessions(store);
  },
} satisfies Target<string>;
