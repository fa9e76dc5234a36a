import { readFileSync } from 'node:fs';
import { importSessions, permissionsOf } from '../../../src/share/sessions/import-sessions';
import { readExport } from '../../../src/share/sessions/read-export';
import { mutateBytes, mutateJson, mutateList, mutateText, several } from '../mutate';
import { emptyStore, useSessions } from '../stored';
import type { Target } from '../target';

const SAMPLE = readFileSync('test/frozen/export-v1.jsonl', 'utf8');
/** Its own ids and hashes, so that an edit can make a circle or point at the wrong thing. */
const WORDS = [...new Set(SAMPLE.match(/(?<=")([a-z\d]{12}|[a-f\d]{32})(?=")/g))];

export default {
  make(random) {
    const change = (line: string) => (random.oneIn(8) ? mutateText : mutateJson)(random, line, WORDS);
    const lines = several(random, SAMPLE.split('\n'), (lines) => mutateList(random, lines, change));
    const bytes = Buffer.from(lines.join('\n'));
    return random.oneIn(10) ? mutateBytes(random, bytes) : bytes;
  },
  async read(bytes) {
    const read = await readExport(new File([bytes], 'sessions.jsonl'));
    permissionsOf(read);
    const store = emptyStore();
    await importSessions(store, read, 'safe');
    await useSessions(store);
  },
} satisfies Target<Uint8Array>;
