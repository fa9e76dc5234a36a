import { isLocal } from '../../common/addresses';
import { apiAtEndOf, type Api } from '../../common/model-apis';
import { PRESET_IDS, PRESETS, type PresetId } from './presets';

const API_ROUTE = /\/(chat\/completions|responses|messages)$/;
const ROUTE = /\/(chat\/completions|completions|responses|messages|models|api\/(chat|generate|tags))$/i;
const LOOKS_LIKE_A_KEY = /^[\w-]{30,}$/;
/** Such as `ollama serve`, which without its space would pass for a host. */
const WORDS = /^\s*[\w-]+ +[\w-]/;
const SECRET_PARAMETER = /key|token|secret|password/i;

/** The base URL that someone meant by what they pasted. Credentials are left out. Throws if it is no URL. */
export function normalizeUrl(pasted: string): string {
  const url = parse(pasted);
  // What a server prints as its address is often the wildcard it listens on, which browsers refuse.
  if (url.hostname === '0.0.0.0' || url.hostname === '[::]') url.hostname = 'localhost';
  for (const name of [...url.searchParams.keys()]) {
    if (SECRET_PARAMETER.test(name)) url.searchParams.delete(name);
  }
  const typed = url.pathname.replace(/\/+/g, '/').replace(/\/$/, '');
  const path = typed.replace(ROUTE, '').replace(/(\/v1)+$/i, '/v1');
  const known = PRESETS[presetFor(url.href)];
  const [usual] = known.urls;
  if (known.kind === 'hosted' && usual && /^(\/api|\/openai)?(\/v1(beta)?)?$/.test(path)) return usual;
  // An API at the very root keeps its route, or it would be given a `/v1` the next time it is read.
  return `${url.origin}${path || (API_ROUTE.test(typed) ? typed : '/v1')}${url.search}`;
}

/** The API whose route ends what was pasted. */
export const apiIn = (pasted: string): Api | undefined => apiAtEndOf(parse(pasted).pathname);

function parse(pasted: string): URL {
  const text = pasted.replace(/[\s\u200b"'`<>]/g, '').replace(/^:(?=\d)/, 'localhost:');
  const hasScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(text);
  try {
    const url = new URL(hasScheme ? text : `http://${text}`);
    if (!hasScheme && !isLocal(url.href) && !url.port) url.protocol = 'https:';
    if (/^https?:$/.test(url.protocol) && !LOOKS_LIKE_A_KEY.test(text) && !WORDS.test(pasted)) return url;
  } catch {
    // Reported below, without echoing text that may be a key pasted into the wrong field.
  }
  throw new Error('That is not an http or https address. It should look like http://localhost:11434/v1.');
}

/** A hosted provider is known by its host, and a local server is guessed from its port. */
export function presetFor(url: string): PresetId {
  const { hostname, port } = new URL(url);
  const matches = (id: PresetId): boolean =>
    PRESETS[id].urls.some((usual) =>
      PRESETS[id].kind === 'hosted'
        ? new URL(usual).hostname === hostname
        : isLocal(url) && new URL(usual).port === port,
    );
  return PRESET_IDS.find(matches) ?? 'custom';
}

/** A route under the base, keeping a query such as Azure's `api-version`. */
export function apiUrl(baseUrl: string, route: string): string {
  const { origin, pathname, search } = new URL(baseUrl);
  return `${origin}${pathname.replace(API_ROUTE, '').replace(/\/$/, '')}${route}${search}`;
}

/** A route of the server's own API, which lies beside `/v1`. */
export function nativeUrl(baseUrl: string, route: string): string {
  const { origin, pathname } = new URL(baseUrl);
  return `${origin}${pathname.replace(API_ROUTE, '').replace(/(\/v1)?\/?$/, '')}${route}`;
}
