/** What a test file reports. All of it is JSON, so that it can cross from the file's process to the runner's. */

export interface FailureReport {
  /** Node's `failureType`. */
  type: string;
  /** The error as TAP shows it, line by line. */
  yaml: string[];
  /** The error as the spec reporter shows it. */
  text: string;
  message: string;
}

export interface TestResult {
  type: 'test:pass' | 'test:fail';
  name: string;
  nesting: number;
  testNumber: number;
  duration: number;
  suite?: boolean;
  skip?: string | true;
  todo?: string | true;
  /** Path, line and column. */
  location?: string;
  failure?: FailureReport;
}

export type TestEvent =
  | TestResult
  | { type: 'test:start'; name: string; nesting: number }
  | { type: 'test:plan'; nesting: number; count: number }
  | { type: 'test:diagnostic'; nesting: number; message: string }
  | { type: 'test:stdout' | 'test:stderr'; message: string };

export const CANCELLED = new Set(['cancelledByParent', 'testAborted', 'testTimeoutFailure']);
