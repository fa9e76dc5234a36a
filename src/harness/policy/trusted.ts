import { readableText } from '../../../common/encodings';
import type { FileRecord, History } from '../log/entry';
import type { Log } from '../log/log';
import { parsePolicyFile, POLICY_FILE, POLICY_NAMES, type PolicyFile } from './policy-file';

export const GUARD_REASON = `This changes ${POLICY_FILE}, which sets the agent’s own limits.`;

/**
 * The policy file as the user last wrote or approved it. No rule can stop a program from rewriting
 * the file, so its rules are taken from the log as well, where that changes nothing.
 */
export async function trustedPolicyFile(log: Log): Promise<PolicyFile | undefined> {
  const record = trustedRecord(log.history);
  const bytes = record?.kind === 'file' ? await log.readBlob(record.hash) : undefined;
  return bytes && parsePolicyFile(readableText(bytes));
}

function trustedRecord(history: History): FileRecord | undefined {
  let trusted: FileRecord | undefined;
  let approved = false;
  for (const entry of history) {
    if (entry.type === 'assistant') approved = false;
    if (entry.type === 'approval') approved = entry.answer !== 'deny' && entry.reason.includes(GUARD_REASON);
    if (entry.type !== 'checkpoint') continue;
    const changes = entry.changes.filter(({ path }) => POLICY_NAMES.includes(path));
    if (changes.length > 0 && (entry.by !== 'agent' || approved)) {
      trusted = changes.find(({ record }) => record)?.record ?? undefined;
    }
    if (entry.by === 'agent') approved = false;
  }
  return trusted;
}
