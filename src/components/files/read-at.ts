import { decodeText } from '../../../common/encodings';
import type { History } from '../../harness/log/entry';
import { projectCommands, type ProjectCommands } from '../../projects/project-commands';
import type { Session } from '../../worker/session';
import { filesAt } from './workspace';

export async function readFileAt(
  session: Session,
  history: History,
  path: string,
): Promise<Uint8Array | undefined> {
  const record = filesAt(history).get(path);
  return record?.kind === 'file' ? session.readBlob(record.hash) : undefined;
}

export function commandsAt(session: Session, history: History): Promise<ProjectCommands> {
  return projectCommands(async (path) => {
    const bytes = await readFileAt(session, history, path);
    return bytes && decodeText(bytes)?.text;
  });
}
