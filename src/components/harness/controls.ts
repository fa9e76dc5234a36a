import type { Settings } from '../../harness/settings';

/** What each section of the pane is given. */
export interface Controls {
  settings: Settings;
  onchange: (change: Partial<Settings>) => void;
}
