import type { Runtime } from '../sandbox';
import type { CheckResult } from '.';

export interface Feature {
  name: string;
  present: boolean;
  /** What is lost without it. */
  without: string;
}

export interface Run {
  runtime: Runtime;
  results: CheckResult[];
  bootMilliseconds?: number;
  bootProblem?: string;
}

export function browserFeatures(): Feature[] {
  return [
    { name: 'HTTPS or localhost', present: isSecureContext, without: 'No WebContainer, and no offline use.' },
    { name: 'Cross-origin isolation', present: crossOriginIsolated, without: 'No WebContainer.' },
    { name: 'Online', present: navigator.onLine, without: 'No WebContainer, and no hosted models.' },
    { name: 'IndexedDB', present: 'indexedDB' in globalThis, without: 'Sessions are not kept.' },
    { name: 'Service workers', present: 'serviceWorker' in navigator, without: 'No offline use.' },
  ];
}

/** Markdown, to paste into a bug report. It holds nothing from the user's sessions or settings. */
export function reportOf(userAgent: string, features: Feature[], run: Run, total: number): string {
  const passed = run.results.filter(({ problem }) => problem === undefined).length;
  const outcome = run.bootProblem
    ? `did not start. ${run.bootProblem}`
    : `${passed} of ${total} checks passed; it started in ${run.bootMilliseconds} ms.`;
  return [
    `Tabwright on ${run.runtime}: ${outcome}`,
    '',
    `- Browser: ${userAgent}`,
    ...features.map(({ name, present }) => `- ${name}: ${present ? 'yes' : 'no'}`),
    '',
    ...run.results.map(({ name, milliseconds, problem }) =>
      problem === undefined
        ? `- [x] ${name} (${milliseconds} ms)`
        : `- [ ] ${name}: ${problem.replace(/\s+/g, ' ')}`,
    ),
  ]
    .join('\n')
    .trimEnd();
}
