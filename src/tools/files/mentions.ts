import { resultLimit } from '../../harness/context/budget';
import { filesOf } from '../../harness/log/files';
import type { Log } from '../../harness/log/log';
import { settingsOf } from '../../harness/log/tree';
import type { UserMessage } from '../../harness/steering';
import { attachmentsOf } from './attachments';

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
