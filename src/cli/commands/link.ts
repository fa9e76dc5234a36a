import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { drive } from '../drive';
import { folderAt } from '../folder/folder-job';
import type { LinkJob } from '../protocol';
import { readFolder } from '../folder/read-folder';
import { say } from '../terminal';
import { DEFAULT_PORT, parse, UsageError } from '../usage';

/** The share dialog's own limit. */
const LINK_LENGTH = 60_000;

export async function link(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, {
    dir: { type: 'string', default: '.' },
    base: { type: 'string', default: `http://localhost:${DEFAULT_PORT}/` },
    url: { type: 'string' },
    model: { type: 'string' },
    'include-secrets': { type: 'boolean', default: false },
    preview: { type: 'boolean', default: false },
    out: { type: 'string' },
  });
  const app = appAddress(values.base);
  const { url, model } = values;
  if (!url !== !model) throw new UsageError('--url and --model go together.');
  const root = folderAt(values.dir);
  const job: LinkJob = {
    kind: 'link',
    write: false,
    project: basename(root),
    task: positionals.join(' '),
    preview: values.preview,
    suggestion: url && model ? { url, model } : undefined,
    includeSecrets: values['include-secrets'],
  };

  let token = '';
  const readFiles = (): ReturnType<typeof readFolder>['files'] => {
    const { files, notes } = readFolder(root, job.includeSecrets ? 'source' : 'source-and-secrets');
    for (const note of notes) say(`tabwright: ${note}`, 'yellow');
    return files;
  };
  const { exitCode } = await drive(job, readFiles, {
    token: (made) => void (token = made),
    warn: (message) => say(message, 'yellow'),
  });
  if (exitCode !== 0) return exitCode;

  if (values.out) {
    writeFileSync(values.out, `${token}\n`);
    say(`Saved ${values.out}. Host it, and share ${app}?from=ITS_URL`);
    return 0;
  }
  const address = `${app}#/open/${token}`;
  if (address.length > LINK_LENGTH) {
    throw new Error(
      `The link would have ${address.length} characters, and browsers take ${LINK_LENGTH}. Save a file with --out.`,
    );
  }
  console.log(address);
  return 0;
}

function appAddress(base: string): string {
  const url = /^https?:\/\//i.test(base) && URL.canParse(base) && new URL(base);
  if (!url) throw new UsageError('--base needs the http or https address of a Tabwright site.');
  // The app's own addresses are relative, so its folder needs the closing slash.
  return url.origin + url.pathname.replace(/(?<!\/|\.html)$/, '/');
}
