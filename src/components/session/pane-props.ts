import type { History } from '../../harness/log/entry';
import type { Session, SessionState } from '../../worker/session';

/** What a pane needs to show the session as it stood at the chosen step. */
export interface PaneProps {
  session: Session;
  state: SessionState;
  /** The present branch, up to that step. */
  history: History;
  readonly: boolean;
}
