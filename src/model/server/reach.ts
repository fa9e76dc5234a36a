// A browser reports every failure to connect as the same TypeError. This works out which one it was.
import { isLocal, isLoopback } from '../../../common/addresses';
import type { Endpoint } from '../endpoint';
import { corsFix, keyProblem, startFix } from '../client/fixes';
import { apiUrl } from '../url';
import { requestInit, sendsKey } from './headers';

export interface Obstacle {
  problem: 'auth' | 'dropped' | 'not-listening' | 'cors' | 'mixed-content' | 'local-network';
  message: string;
  fix: string;
}

export interface Browser {
  /** The page's origin. Undefined outside a browser. */
  origin: string | undefined;
  blocksHttpLoopback: boolean;
  deniesLocalNetwork(url: string): Promise<boolean>;
  /** The status of a request, if the page may read one. */
  statusOf(url: string, init: RequestInit): Promise<number | undefined>;
  /** Whether anything answers there, CORS aside. Undefined when this browser cannot tell. */
  isListening(url: string): Promise<boolean | undefined>;
}

const PROBE_TIMEOUT = 3000;
const REPORT_TIMEOUT = 500;

export async function findObstacle(
  endpoint: Endpoint,
  key: string | undefined,
  browser = thisBrowser(),
): Promise<Obstacle> {
  const { baseUrl } = endpoint;
  const { host, protocol } = new URL(baseUrl);
  const { origin } = browser;
  const nothingThere: Obstacle = {
    problem: 'not-listening',
    message: `Could not reach ${host}: nothing is listening there.`,
    fix: startFix(endpoint),
  };

  // With the headers of a chat request, so that it has to pass the same preflight.
  const init = requestInit(endpoint, key);
  init.headers.set('Content-Type', 'application/json');
  const status = await browser.statusOf(apiUrl(baseUrl, '/models'), init);
  if (status === 401) {
    const { cause, fix } = keyProblem(endpoint, sendsKey(endpoint, key));
    return { problem: 'auth', message: `${host} ${cause}.`, fix };
  }
  if (status) {
    return {
      problem: 'dropped',
      message: `${host} is running, but it dropped the chat request, or refused it without CORS headers.`,
      fix: 'Try again. If it keeps happening, look at the server’s log, or check the model’s name and your credit.',
    };
  }
  if (!origin) return nothingThere;

  const listening = await browser.isListening(apiUrl(baseUrl, '/models'));
  if (listening) {
    const message = `${host} is running, but does not accept requests from ${origin} (CORS).`;
    return { problem: 'cors', message, fix: corsFix(endpoint, origin) };
  }
  if (isLocal(baseUrl) && !isLoopback(origin) && (await browser.deniesLocalNetwork(baseUrl))) {
    return {
      problem: 'local-network',
      message: `The browser does not let ${origin} reach your machine or local network.`,
      fix: 'Open the site settings from the icon left of the address bar, allow local network access, and try again.',
    };
  }
  if (
    origin.startsWith('https:') &&
    protocol === 'http:' &&
    (!isLoopback(baseUrl) || browser.blocksHttpLoopback)
  ) {
    return {
      problem: 'mixed-content',
      message: `The browser blocks requests from this https page to http://${host} (mixed content).`,
      fix: 'Run Tabwright on your own machine with `tabwright serve`, or put the server behind https.',
    };
  }
  if (listening === false && protocol === 'https:' && isLocal(baseUrl)) {
    return {
      problem: 'not-listening',
      message: `Could not reach ${host} over https.`,
      fix: `Local servers seldom speak https, so try http://${host}. If this one does, check that it is running and that the browser trusts its certificate.`,
    };
  }
  if (listening === false) return nothingThere;
  return {
    problem: 'not-listening',
    message: `Could not reach ${host}: either nothing is listening there, or it refuses ${origin} (CORS).`,
    fix: `${nothingThere.fix} If it is running: ${corsFix(endpoint, origin)}`,
  };
}

function thisBrowser(): Browser {
  const agent = globalThis.navigator?.userAgent ?? '';
  return {
    origin: globalThis.location?.origin,
    blocksHttpLoopback: agent.includes('Safari/') && !agent.includes('Chrome/'),
    deniesLocalNetwork,
    statusOf: (url, init) =>
      fetch(url, { ...init, cache: 'no-store', signal: AbortSignal.timeout(PROBE_TIMEOUT) }).then(
        (response) => response.status,
        () => undefined,
      ),
    isListening,
  };
}

async function deniesLocalNetwork(url: string): Promise<boolean> {
  // Chrome began with one permission, and then split it in two.
  for (const name of [isLoopback(url) ? 'loopback-network' : 'local-network', 'local-network-access']) {
    const status = await navigator.permissions
      ?.query({ name: name as PermissionName })
      .catch(() => undefined);
    if (status) return status.state === 'denied';
  }
  return false;
}

/**
 * A `no-cors` request succeeds whenever a server answers. On a cross-origin isolated page the browser
 * blocks that answer too, but files a report that it did, and a refused connection files none.
 */
async function isListening(url: string): Promise<boolean | undefined> {
  const canObserve = typeof ReportingObserver !== 'undefined';
  let observer: ReportingObserver | undefined;
  const reported = new Promise<true>((resolve) => {
    if (!canObserve) return;
    const isOurs = ({ body }: Report): boolean => JSON.stringify(body).includes(new URL(url).origin);
    observer = new ReportingObserver((reports) => reports.some(isOurs) && resolve(true), { types: ['coep'] });
    observer.observe();
  });
  try {
    const signal = AbortSignal.timeout(PROBE_TIMEOUT);
    await fetch(url, { mode: 'no-cors', credentials: 'omit', cache: 'no-store', signal });
    return true;
  } catch {
    if (!globalThis.crossOriginIsolated) return false;
    const unreported = navigator.userAgent.includes('Chrome/') && canObserve ? false : undefined;
    const silence = new Promise<false | undefined>((resolve) =>
      setTimeout(resolve, REPORT_TIMEOUT, unreported),
    );
    return await Promise.race([reported, silence]);
  } finally {
    observer?.disconnect();
  }
}
