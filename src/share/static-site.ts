import { readableText } from '../../common/encodings';
import type { History } from '../harness/log/entry';
import { filesOf, loadFiles } from '../harness/log/files';
import { looksSecret } from '../harness/policy/secrets';
import type { FileChange } from '../sandbox/sandbox';
import type { SessionRecord, Store } from '../store/store';
import type { Finding } from './link/redact';
import { removeSecrets, secretsOf, type SecretChoices } from './link/remove-secrets';

/** Where Vite, Astro, Create React App, SvelteKit, Next, Eleventy, Nuxt and VitePress write a site. */
const BUILD_FOLDERS = /^((.+\/)?(dist|build|out|_site)|\.output\/public|(.+\/)?dist\/.+)\/$/;
/** In a folder that is both the project and its site, these are for the developer alone. */
const DEVELOPMENT_FILES =
  /(^|\/)(tests?|__tests__)\/|\.(test|spec)\.\w+$|^(package(-lock)?\.json|pnpm-lock\.yaml|yarn\.lock|policy\.json)$|(^|\/)(agents|claude|readme)\.md$/i;
/** Static hosts read the few that are excepted. */
const HIDDEN = /(^|\/)\.(?!well-known\/|nojekyll$|htaccess$)/;

export interface SiteRequest extends Omit<SecretChoices, 'secrets'> {
  record: SessionRecord;
  history: History;
  /** The project's build has run, and the site is what that wrote. */
  built: boolean;
}

export interface StaticSite {
  /** Where it lies in the project: empty, or with a closing slash. */
  folder: string;
  /** With index.html at the top. */
  files: FileChange[];
  leftOut: string[];
  values: Finding[];
  /** Its front page has addresses such as `/assets/app.js`, so it works only at the top of a domain. */
  needsRoot: boolean;
}

/** The files to put on a static host. Anyone can read those, so secrets are left out as they are from a link. */
export async function staticSite(store: Store, request: SiteRequest): Promise<StaticSite> {
  const { record, history, built } = request;
  const table = filesOf(history);
  const folder = siteFolder([...table.keys()], built);
  const inFolder = [...table].filter(([path, { kind }]) => kind !== 'folder' && path.startsWith(folder));
  const isPublished = ([path, { kind }]: (typeof inFolder)[number]): boolean => {
    const name = path.slice(folder.length);
    return (
      kind === 'file' && !looksSecret(path) && !HIDDEN.test(name) && (built || !DEVELOPMENT_FILES.test(name))
    );
  };
  const { changes, missing } = await loadFiles(new Map(inFolder.filter(isPublished)), (hashes) =>
    store.readBlobs(hashes),
  );
  if (missing.length > 0) throw new Error(`The contents of ${missing[0]} are gone from this browser.`);

  const files = changes.map(({ path, node }) => ({ path: path.slice(folder.length), node }));
  const { clean, values } = await removeSecrets(
    { head: {}, files, branches: [], blobs: new Map() },
    (await secretsOf(store, record)).values,
    { ...request, secrets: 'leave-out' },
  );
  const front = files.find(({ path }) => path === 'index.html')?.node;
  return {
    folder,
    files: clean.files,
    leftOut: inFolder.filter((file) => !isPublished(file)).map(([path]) => path.slice(folder.length)),
    values,
    needsRoot: front?.kind === 'file' && /\b(src|href)=["']?\/(?!\/)/.test(readableText(front.bytes)),
  };
}

function siteFolder(paths: string[], built: boolean): string {
  const folders = paths
    .filter((path) => /(^|\/)index\.html$/.test(path))
    .map((path) => path.slice(0, -'index.html'.length))
    .sort((a, b) => a.split('/').length - b.split('/').length);
  const found = built
    ? (folders.find((folder) => BUILD_FOLDERS.test(folder)) ?? folders.find((folder) => folder === 'public/'))
    : folders.find((folder) => !HIDDEN.test(folder) && !/(^|\/)(templates|coverage)\//.test(folder));
  if (found !== undefined) return found;
  throw new Error(
    built
      ? 'The build wrote no index.html to dist, build, out, _site or public, so there is no static site to download.'
      : 'This project has no index.html that a static host could serve. For an app with a server, download its files as a zip.',
  );
}
