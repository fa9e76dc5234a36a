import type { DenyRule } from '../contract';
import type { ConsoleLevel } from './protocol';

/** Something that a user does to a page. `target` is a ref, an accessible name or a CSS selector. */
export interface Interaction {
  action: 'click' | 'type' | 'press' | 'select';
  target?: string;
  text?: string;
}

export type Screen = 'desktop' | 'phone';

export interface Opening {
  action: 'open';
  /** A port, or the path of a file in the project. */
  source?: number | string;
  /** Path, query and fragment on that site. */
  path: string;
  /** The address named no site, so it means the server that is open, if one is. */
  relative?: boolean;
}

export type BrowserRequest = (
  Opening | Interaction | { action: 'read'; target?: string } | { action: 'screenshot'; screen: Screen }
) & {
  /** Chosen at `open`, and given again with each later action, so that nobody acts on another's page. */
  visit: string;
  /** When a file was last edited. A page that is older, and that no dev server keeps fresh, is loaded again. */
  editedAt?: number;
  /** A page of the project's files is not served what these keep from being read. */
  denyRules?: DenyRule[];
};

export interface ConsoleMessage {
  level: ConsoleLevel;
  text: string;
  /** Such as `src/App.jsx:12`. */
  source?: string;
}

/** How an action went. All of its text comes from the page, and is untrusted. */
export interface PageReport {
  /** A URL on localhost, or the path of a page of files. */
  address: string;
  title: string;
  /** What was done, as a sentence. */
  done?: string;
  /** What went wrong, as a sentence. */
  failure?: string;
  /** The page was loaded again before the action, because files had changed. */
  reloaded?: boolean;
  /** Undefined where there is no page to outline. */
  outline?: string[];
  /** The outline that was last reported, while the document is the same. */
  before?: string[];
  /** The address has changed since then. */
  moved?: boolean;
  /** What has come since the last report. */
  messages: (ConsoleMessage & { count: number })[];
  /** The requests that had no answer when the wait ended. */
  pending: string[];
  picture?: { bytes: Uint8Array; mediaType: string };
}

/** What driver/main.ts and driver/camera.ts add to a page. */
export interface DriverApi {
  outline(target?: string): { title: string; lines: string[] };
  /** Answers with what it did. Where it cannot act, it throws and says why. */
  interact(interaction: Interaction): Promise<string>;
  /** The viewport, as a JPEG. */
  photograph(width: number): Promise<Uint8Array>;
}

/** The ref that a target names, however a model writes it: `e3`, `@e3`, `ref=e3` or `button "Add" [e3]`. */
export function refIn(target: string): string | undefined {
  const [, alone, inLine] = /^(?:@|ref=)?(e\d+)$|\[(?:ref=)?(e\d+)\]/.exec(target.trim()) ?? [];
  return alone ?? inLine;
}

/** What `text` makes of a click. Any other text is the answer to a `prompt` or a `confirm`. */
export function gestureIn(text: string): 'double' | 'right' | 'hover' | undefined {
  const word = text.toLowerCase().replace(/[ _-]|click/g, '');
  return (['double', 'right', 'hover'] as const).find((gesture) => gesture === word);
}
