import { resultLimit } from '../../harness/context/budget';
import type { History } from '../../harness/log/entry';
import { filesOf } from '../../harness/log/files';
import type { Log } from '../../harness/log/log';
import { settingsOf } from '../../harness/log/tree';
import type { UserMessage } from '../../harness/steering';
import { attachmentsOf, mentionsIn } from './attachments';
import { didYouMean } from './locate';

/** A message with the files that it names by `@path`, as they are now. */
export async function withMentionedFiles(
  message: UserMessage,
  log: Log,
  contextWindow: () => Promise<number>,
): Promise<UserMessage> {
  if (!settingsOf(log.history).attachments || !message.text.includes('@')) return message;
  const limit = 2 * resultLimit({ contextWindow: await contextWindow() }, 1);
  return {
    ...message,
    attachments: await attachmentsOf(message.text, filesOf(log.history), log.readBlob, limit),
  };
}

/** Pasted code is full of decorators and scoped packages, which nobody meant as files. */
const CODE = /```[^]*?(?:```|$)|`[^`\n]*`|^\s*@[\w.]+\(.*/gm;
const MAX_WARNINGS = 5;

/** A sentence for each `@path` that attaches nothing. `@types/node` and `@ada` are only words. */
export function mentionWarnings(message: string, history: History, withheld: string[]): string[] {
  if (!message.includes('@')) return [];
  const files = filesOf(history);
  const warnings = mentionsIn(message.replace(CODE, ' ')).flatMap((spellings) => {
    const path =
      spellings.find((each) => files.has(each) || withheld.includes(each)) ?? spellings.at(-1) ?? '';
    const unattached = `@${path} was not attached`;
    if (files.has(path))
      return settingsOf(history).attachments ? [] : `${unattached}: attachments are switched off in Harness.`;
    if (withheld.includes(path))
      return `${unattached}: it is withheld as a possible secret. You can admit it in Files.`;
    const hint = didYouMean(path, [...files.keys()]);
    const looksLikePath = /\.[a-z]\w*$|\s/i.test(path) || files.has(path.split('/')[0] ?? '');
    return looksLikePath ? `${unattached}: the project has no such file. ${hint ?? ''}`.trim() : [];
  });
  return [...new Set(warnings)].slice(0, MAX_WARNINGS);
}
