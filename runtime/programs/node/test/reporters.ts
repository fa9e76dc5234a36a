import type { TestEvent, TestResult } from './events.ts';

/** Turns each event into text. Called without one at the end. */
export type Reporter = (event?: TestEvent) => string;

export interface ReporterSettings {
  cwd: string;
  colors: boolean;
}

const escapeTap = (text: string): string =>
  text.replace(/[\\#]/g, '\\$&').replace(/[\b\f\t\n\r\v]/g, (char) => JSON.stringify(char).slice(1, -1));

const tap = (): Reporter => {
  let header = 'TAP version 13\n';
  return (event) => {
    const pad = '    '.repeat(event && 'nesting' in event ? event.nesting : 0);
    const text = header + (event ? tapLines(event) : []).map((line) => `${pad}${line}\n`).join('');
    header = '';
    return text;
  };
};

function tapLines(event: TestEvent): string[] {
  switch (event.type) {
    case 'test:start':
      return [`# Subtest: ${escapeTap(event.name)}`];
    case 'test:plan':
      return [`1..${event.count}`];
    case 'test:diagnostic':
      return [`# ${escapeTap(event.message)}`];
    case 'test:stdout':
    case 'test:stderr':
      return event.message
        .split(/\r?\n/)
        .filter(Boolean)
        .map((line) => `# ${escapeTap(line)}`);
    default: {
      const { name, testNumber, skip, todo, failure, suite, location } = event;
      const reason = skip ?? todo;
      const directive = reason
        ? ` # ${skip ? 'SKIP' : 'TODO'}${reason === true ? '' : ` ${escapeTap(reason)}`}`
        : '';
      const details = [`duration_ms: ${event.duration}`, ...(suite ? ["type: 'suite'"] : [])];
      if (failure && location) details.push(`location: '${location}'`);
      if (failure) details.push(`failureType: '${failure.type}'`, ...failure.yaml);
      const block = ['---', ...details, '...'].map((line) => `  ${line}`);
      return [`${failure ? 'not ok' : 'ok'} ${testNumber} - ${escapeTap(name)}${directive}`, ...block];
    }
  }
}

const [RED, GREEN, BLUE, GREY] = [31, 32, 34, 90];

function specParts({ colors }: ReporterSettings): {
  paint(color: number, text: string): string;
  result(event: TestResult, pad: string, hasChildren?: boolean): string;
} {
  const paint = (color: number, text: string): string => (colors ? `\x1b[${color}m${text}\x1b[39m` : text);
  function result(
    { name, duration, skip, todo, failure }: TestResult,
    pad: string,
    hasChildren = false,
  ): string {
    const reason = skip ?? todo;
    const note = reason ? ` # ${reason === true ? (skip ? 'SKIP' : 'TODO') : reason}` : '';
    const title = `${name}${duration ? ` ${paint(GREY, `(${duration}ms)`)}` : ''}${note}`;
    const line = skip
      ? paint(GREY, `﹣ ${title}`)
      : failure
        ? paint(RED, `✖ ${title}`)
        : paint(GREEN, `✔ ${title}`);
    if (!failure || (hasChildren && failure.type === 'subtestsFailed')) return `${pad}${line}\n`;
    return `${pad}${line}\n${hasChildren ? '\n' : ''}${failure.text.replace(/^/gm, `${pad}  `)}\n\n`;
  }
  return { paint, result };
}

const spec = (settings: ReporterSettings): Reporter => {
  const { paint, result } = specParts(settings);
  const failed: TestResult[] = [];
  /** The tests that have started and not ended. A name is printed once its first child ends. */
  const open: { name: string; printed: boolean }[] = [];
  return (event) => {
    if (!event) {
      const place = (test: TestResult): string =>
        `test at ${test.location?.replace(`${settings.cwd}/`, '')}\n`;
      const listed = failed.map((test) => (test.location ? place(test) : '') + result(test, '')).join('');
      return listed && `\n${paint(RED, '✖ failing tests:')}\n\n${listed.slice(0, -1)}`;
    }
    switch (event.type) {
      case 'test:start':
        open.push({ name: event.name, printed: false });
        return '';
      case 'test:plan':
        return '';
      case 'test:diagnostic':
        return `${paint(BLUE, `${'  '.repeat(event.nesting)}ℹ ${event.message}`)}\n`;
      case 'test:stdout':
      case 'test:stderr':
        return event.message;
      default: {
        const own = open.pop();
        const headings = open.map((parent, depth) =>
          parent.printed ? '' : `${'  '.repeat(depth)}▶ ${parent.name}\n`,
        );
        for (const parent of open) parent.printed = true;
        if (event.failure && event.failure.type !== 'subtestsFailed') failed.push(event);
        return headings.join('') + result(event, '  '.repeat(event.nesting), own?.printed);
      }
    }
  };
};

const dot = (settings: ReporterSettings): Reporter => {
  const failed: TestResult[] = [];
  let count = 0;
  return (event) => {
    if (!event) {
      const listed = failed.map((test) => specParts(settings).result(test, '').slice(0, -1)).join('');
      return `\n${listed && `\nFailed tests:\n\n${listed}`}`;
    }
    if (event.type !== 'test:pass' && event.type !== 'test:fail') return '';
    if (event.failure) failed.push(event);
    return `${event.failure ? 'X' : '.'}${++count % 20 === 0 ? '\n' : ''}`;
  };
};

const escapeXml = (text: string): string => text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

const junit = (): Reporter => {
  /** The finished children of each test that is still open. */
  const levels: { xml: string; result?: TestResult }[][] = [[]];
  const indented = (items: { xml: string }[]): string =>
    items.map(({ xml }) => `\t${xml.replace(/\n(?=\t*<)/g, '\n\t')}\n`).join('');
  return (event) => {
    if (!event)
      return `<?xml version="1.0" encoding="utf-8"?>\n<testsuites>\n${indented(levels[0] ?? [])}</testsuites>\n`;
    if (event.type === 'test:start') levels.push([]);
    if (event.type === 'test:diagnostic')
      levels.at(-1)?.push({ xml: `<!-- ${event.message.replaceAll('--', '&#45;&#45;')} -->` });
    if (event.type !== 'test:pass' && event.type !== 'test:fail') return '';
    const children = levels.pop() ?? [];
    const results = children.flatMap(({ result }) => result ?? []);
    const { name, failure, skip, todo, duration } = event;
    const head = `name="${escapeXml(name)}" time="${(duration / 1000).toFixed(6)}"`;
    const count = (counts: (result: TestResult) => unknown): number => results.filter(counts).length;
    if (skip || todo)
      children.push({
        xml: `<skipped type="${skip ? 'skipped' : 'todo'}" message="${escapeXml(String(skip ?? todo))}"/>`,
      });
    if (failure && results.length === 0) {
      children.push({
        xml: `<failure type="${failure.type}" message="${escapeXml(failure.message)}">\n${escapeXml(failure.text)}\n</failure>`,
      });
    }
    const totals = `tests="${results.length}" failures="${count((each) => each.failure)}" skipped="${count((each) => each.skip ?? each.todo)}"`;
    const [tag, attributes] =
      results.length > 0
        ? ['testsuite', `disabled="0" errors="0" ${totals}`]
        : ['testcase', 'classname="test"'];
    const xml = `<${tag} ${head} ${attributes}${children.length > 0 ? `>\n${indented(children)}</${tag}>` : '/>'}`;
    levels.at(-1)?.push({ xml, result: event });
    return '';
  };
};

export const REPORTERS: Record<string, ((settings: ReporterSettings) => Reporter) | undefined> = {
  tap,
  spec,
  dot,
  junit,
};
