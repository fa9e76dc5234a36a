import * as z from 'zod';
import { parseJson } from '../../model/json';
import { bytesOf, readableText } from '../../../common/encodings';
import { LIMITS } from '../../sandbox/sandbox';
import { isPlainPath, isWithin, joinPath } from '../paths';
import { fromPaths, type Opened, type SourceFolder } from '../source';
import { bodyOf, get } from './download';
import { RAW, type GitHubPlace, type Repository } from './github-url';
import { fileDownloader } from './raw-files';

// The listing comes from the API, which allows 60 requests an hour without a token. The files come from the
// raw host, which does not count against that.
const API = 'https://api.github.com';
const MAX_SLASHES_IN_BRANCH = 3;

const Tree = z.object({
  truncated: z.boolean(),
  tree: z.array(
    z.object({
      path: z.string(),
      mode: z.string(),
      type: z.string(),
      sha: z.string(),
      size: z.number().default(0),
    }),
  ),
});
type Tree = z.infer<typeof Tree>;

const Gist = z.object({
  truncated: z.boolean().default(false),
  files: z.record(
    z.string(),
    z.object({
      size: z.number(),
      raw_url: z.url({ protocol: /^https$/ }),
      truncated: z.boolean().optional(),
      content: z.string().nullish(),
    }),
  ),
});

const Pull = z.object({ head: z.object({ sha: z.string() }) });
const Release = z.object({ tag_name: z.string() });

/** Lists a place on GitHub. Each file is downloaded when it is read. */
export function gitHubSource(place: Exclude<GitHubPlace, { kind: 'file' }>): Promise<SourceFolder> {
  return place.kind === 'gist' ? gistSource(place.id) : repositorySource(place);
}

async function repositorySource(place: Repository): Promise<SourceFolder> {
  const { ref, path, root } = await findRef(place);
  const folder = (place.isFile ? path.slice(0, -1) : path).join('/');
  const listed = root.truncated ? await subtree(place, ref, folder) : within(root, folder);
  if (listed.length === 0)
    throw new Error(`${place.owner}/${place.name} has no folder ${folder} at ${ref}. Check the address.`);

  const download = fileDownloader(refusal);
  const items = listed
    .filter((item) => isPlainPath(item.path))
    .map(({ path, mode, type, size }) => {
      // A submodule becomes an empty folder, as in a plain clone.
      if (type !== 'blob') return { path };
      const url = `${RAW}/${encoded(`${place.owner}/${place.name}/${ref}/${joinPath(folder, path)}`)}`;
      const special = ({ '100755': 'executable', '120000': 'symlink' } as Record<string, Opened['type']>)[
        mode
      ];
      return { path, opened: { size, type: special, read: () => download(url) } };
    });
  return fromPaths(folder.split('/').at(-1) || place.name, items);
}

async function findRef(place: Repository): Promise<{ ref: string; path: string[]; root: Tree }> {
  const parts = place.rest.length > 0 ? place.rest : [await versionOf(place)];
  for (let length = 1; length <= Math.min(parts.length, MAX_SLASHES_IN_BRANCH + 1); length++) {
    const ref = parts.slice(0, length).join('/');
    const root = await treeAt(place, ref, true);
    if (root) return { ref, path: parts.slice(length), root };
  }
  throw new Error(
    `GitHub has no public repository or branch at that address (${place.owner}/${place.name}). For a private one, download it as a zip and open that.`,
  );
}

async function versionOf({ owner, name, version }: Repository): Promise<string> {
  if (!version) return 'HEAD';
  const [what, ref] =
    version === 'latest-release'
      ? ['release', (await ask(`/repos/${owner}/${name}/releases/latest`, Release))?.tag_name]
      : [
          `pull request ${version.pull}`,
          (await ask(`/repos/${owner}/${name}/pulls/${version.pull}`, Pull))?.head.sha,
        ];
  if (ref) return ref;
  throw new Error(`GitHub shows no public ${what} in ${owner}/${name}. Check the address.`);
}

function within({ tree }: Tree, folder: string): Tree['tree'] {
  if (!folder) return tree;
  return tree
    .filter(({ path }) => path !== folder && isWithin(path, folder))
    .map((item) => ({ ...item, path: item.path.slice(folder.length + 1) }));
}

/** The whole repository is too large to list, but the folder that was asked for may not be. */
async function subtree(place: Repository, ref: string, folder: string): Promise<Tree['tree']> {
  let id: string | undefined = ref;
  for (const name of folder.split('/').filter(Boolean)) {
    const level: Tree | undefined = id ? await treeAt(place, id, false) : undefined;
    id = level?.tree.find(({ path, type }) => path === name && type === 'tree')?.sha;
  }
  if (!id) return [];
  const listing = folder ? await treeAt(place, id, true) : undefined;
  if (listing && !listing.truncated) return listing.tree;
  throw new Error(
    'GitHub cut the list of files short, as there are too many, so nothing was opened. Use the address of a smaller folder in it.',
  );
}

async function treeAt(
  { owner, name }: Repository,
  id: string,
  recursive: boolean,
): Promise<Tree | undefined> {
  return ask(`/repos/${owner}/${name}/git/trees/${encoded(id)}${recursive ? '?recursive=1' : ''}`, Tree);
}

async function gistSource(id: string): Promise<SourceFolder> {
  const gist = await ask(`/gists/${id}`, Gist);
  if (!gist) throw new Error('GitHub has no gist at that address. Check it.');
  if (gist.truncated)
    throw new Error(
      'GitHub lists only the first 300 files of this gist, so nothing was opened. Download it as a zip and open that.',
    );

  const download = fileDownloader(refusal);
  const items = Object.entries(gist.files).map(([path, { size, raw_url, truncated, content }]) => {
    // `content` is cut at a megabyte, and is not the file's own bytes unless those are UTF-8.
    const inline = truncated || typeof content !== 'string' ? undefined : bytesOf(content);
    return {
      path,
      opened: { size, read: async () => (inline?.length === size ? inline : download(raw_url)) },
    };
  });
  return fromPaths(
    `gist-${id.slice(0, 7)}`,
    items.filter(({ path }) => isPlainPath(path)),
  );
}

/** Undefined where GitHub has no such thing. */
async function ask<Answer>(path: string, schema: z.ZodType<Answer>): Promise<Answer | undefined> {
  const response = await get(API + path);
  if (response.status === 404 || response.status === 422) return undefined;
  if (response.status === 409) throw new Error('That repository is empty.');
  if (!response.ok) throw refusal(response);
  const answer = schema.safeParse(parseJson(readableText(await bodyOf(response, LIMITS.fileBytes))));
  if (!answer.success)
    throw new Error("GitHub's answer could not be read. A sign-in page of this network may be in the way.");
  return answer.data;
}

function refusal({ status, headers }: Response): Error {
  const instead = 'Or download it from GitHub as a zip, and open that.';
  const spent = headers.get('x-ratelimit-remaining') === '0';
  if (status !== 429 && !spent && !headers.has('retry-after')) {
    return new Error(`GitHub answered with status ${status}. Try again later. ${instead}`);
  }
  const seconds = spent
    ? Number(headers.get('x-ratelimit-reset')) - Date.now() / 1000
    : Number(headers.get('retry-after'));
  const wait = `${Math.max(1, Math.ceil(seconds / 60) || 1)} min`;
  return new Error(
    `GitHub's rate limit for this network is used up; everyone on it shares one. Try again in ${wait}. ${instead}`,
  );
}

function encoded(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}
