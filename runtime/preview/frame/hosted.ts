// WebContainer puts this into each HTML page that it serves, so that the app can see into the page.
import { connect } from '../../../common/rpc';
import { DRIVEN_FRAME, PAGE_HELLO, type Move, type PageApi, type PageOwner } from '../protocol';
import { Activity } from './activity';
import { inspect } from './inspect';

/** Declared by the runtime's adapter, around this bundle. */
declare const APP_ORIGIN: string;

function reportIn(): void {
  const { port1, port2 } = new MessageChannel();
  const api: Partial<PageApi> = { ping() {}, ready: async () => {} };
  const owner = connect<PageOwner>(port1, api).peer;
  const activity = new Activity();
  inspect(api, { owner, activity, driven: window.name === DRIVEN_FRAME });
  parent.postMessage(PAGE_HELLO, APP_ORIGIN, [port2]);

  const moved = (how: Move): void => void owner.moved(location.href.slice(location.origin.length), how);
  moved('push');
  addEventListener('popstate', () => moved('push'));
  for (const how of ['push', 'replace'] as const) {
    const real = history[`${how}State`].bind(history);
    history[`${how}State`] = (...args) => (real(...args), moved(how));
  }
  // A download or an empty answer leaves the page where it is.
  addEventListener('beforeunload', () => setTimeout(activity.begin('a navigation'), 10_000));
  addEventListener(
    'error',
    ({ target }) => {
      const address =
        target instanceof Element && (target.getAttribute('src') ?? target.getAttribute('href'));
      const imports = target instanceof HTMLScriptElement && target.type === 'module';
      if (address)
        void owner.report(`${address}${imports ? ', or a module that it imports,' : ''} did not load.`);
    },
    { capture: true },
  );
}

if (parent !== window) reportIn();
