import * as z from 'zod';
import { randomId } from '../../common/id';
import type { BrowserRequest, PageReport } from '../../runtime/preview/actions';
import type { History } from '../harness/log/entry';
import { allOf } from '../harness/log/tree';
import { defineTool, type ToolContext } from '../harness/tool';
import { untilAborted } from '../model/waiting';
import type { SandboxBrowser } from '../sandbox/sandbox';

const Input = z.object({
  action: z.enum(['open', 'read', 'click', 'type', 'press', 'select', 'screenshot']),
  url: z.string().optional(),
  target: z.string().optional(),
  text: z.string().optional(),
});
type Input = z.infer<typeof Input>;

export const browser = defineTool({
  name: 'browser',
  description:
    'Use a web page and see its errors. url: localhost URL or HTML file. target: ref, name or CSS selector. ' +
    'text: what to type, key or option; for click, double, right or hover; for screenshot, phone.',
  input: Input,
  // Opening a page runs the project's code, and a click can make a server write.
  effect: 'command',

  async preview(input, context) {
    const { action, target, text } = input;
    const pages = browserOf(context);
    checkArguments(input, context);
    if (action === 'read' || action === 'screenshot') return { effect: 'read' };
    if (action !== 'open')
      return { page: {}, summary: [action, target, text && JSON.stringify(text)].filter(Boolean).join(' ') };

    const { openingOf } = await import('./browsing/address');
    const { paths } = await openingOf(input.url ?? '', context);
    // Where the network is open, the page can do no more than a command.
    const leak = context.sandbox.info.network === 'closed' ? await pages.leak() : undefined;
    return { paths, page: { leak }, summary: `open ${input.url}` };
  },

  async run(input, context) {
    const { signal } = context;
    const { reportText } = await import('./browsing/report');
    const request = await requestOf(input, context);
    const report = await untilAborted(browserOf(context).act(request), signal);
    return {
      text: reportText(report, input.action === 'open' || input.action === 'read') + unusedUrl(input, report),
      images: report.picture && [report.picture],
      details: {
        page: {
          address: report.address,
          visit: request.visit,
          errors: report.messages.filter(({ level }) => level === 'error').length,
        },
      },
      failed: report.failure !== undefined,
    };
  },
});

/** Or a picture of one page would pass for a picture of another. */
function unusedUrl({ action, url }: Input, { address }: PageReport): string {
  const bare = (text: string): string => text.replace(/^(http:\/\/|\.?\/)|\/$/g, '');
  return action === 'open' || !url?.trim() || bare(url) === bare(address)
    ? ''
    : `\nOnly open takes a url. This is the page that was open, ${address}.`;
}

function browserOf({ sandbox }: ToolContext): SandboxBrowser {
  if (!sandbox.browser)
    throw new Error('This sandbox cannot show pages. Use curl to see what a server answers.');
  return sandbox.browser;
}

/** Before anybody is asked to approve a call that cannot work. */
function checkArguments({ action, url, target, text }: Input, { model, log }: ToolContext): void {
  const lacking = {
    open: !url?.trim() && 'url',
    click: !target?.trim() && 'target',
    type: text === undefined && 'text',
    press: !text && !target && 'text: a key, such as Enter',
    select: (!target?.trim() || text === undefined) && 'target and text',
    read: false,
    screenshot: false,
  }[action];
  if (lacking) throw new Error(`Nothing was done: ${action} needs ${lacking}.`);
  if (action === 'screenshot' && model?.images === false)
    throw new Error('You cannot see pictures. Use read.');
  if (action !== 'open' && !lastVisit(log.history))
    throw new Error('No page is open, so nothing was done. Use open first.');
}

async function requestOf(
  { action, url = '', target, text }: Input,
  context: ToolContext,
): Promise<BrowserRequest> {
  const { history } = context.log;
  const edit = history.findLast(
    (entry) => entry.type === 'result' && entry.status === 'ok' && entry.details.diff,
  );
  const common = { visit: lastVisit(history) ?? '', editedAt: edit?.time, denyRules: context.denyRules };
  if (action === 'open') {
    const { openingOf } = await import('./browsing/address');
    return { ...common, ...(await openingOf(url, context)).opening, visit: randomId() };
  }
  if (action !== 'screenshot') return { ...common, action, target: target?.trim() || undefined, text };
  return {
    ...common,
    action,
    screen: /phone|mobile|narrow/i.test(`${text} ${target}`) ? 'phone' : 'desktop',
  };
}

/** From the log, so that after a rewind, or in a subagent, a page that this agent never opened is not its own. */
function lastVisit(history: History): string | undefined {
  return allOf(history, 'result').findLast(({ details }) => details.page)?.details.page?.visit;
}
