import { unescaped } from '../../../common/addresses';

export interface Repository {
  kind: 'repository';
  owner: string;
  name: string;
  /** A branch, tag or commit and then a path. A branch's name may have slashes, so only GitHub can tell them apart. */
  rest: string[];
  isFile?: boolean;
  /** In place of `rest`: a version that only GitHub can name. */
  version?: { pull: number } | 'latest-release';
}

export type GitHubPlace = Repository | { kind: 'gist'; id: string } | { kind: 'file'; url: URL };

export const RAW = 'https://raw.githubusercontent.com';

const NAME = /^(?!\.+$)[\w.-]+$/;
const SHARED_FILE = /\.(tabwright|zip|jsonl)$/i;
/** Pages that are about the repository as a whole, and name no version of it. */
const ABOUT_THE_WHOLE =
  /^(issues|pulls|discussions|branches|tags|forks|stargazers|security|pulse|graphs|projects)$/;

const NO_DOWNLOADS =
  'GitHub does not let other sites read its downloads. Download the file, and drop it on the home page.';

/** Undefined for an address that is not GitHub's. Throws for a page there that stands for no files. */
export function gitHubPlace(url: URL): GitHubPlace | undefined {
  const parts = url.pathname.split('/').filter(Boolean).map(unescaped);
  if (url.hostname === 'gist.github.com') {
    const id = parts.slice(0, 2).findLast((part) => /^[0-9a-f]{5,}$/i.test(part));
    return id ? { kind: 'gist', id } : undefined;
  }
  const [owner = '', repository = '', view = '', ...rest] = parts;
  if (!/^((www|codeload)\.)?github\.com$/.test(url.hostname) || !NAME.test(owner) || !NAME.test(repository))
    return undefined;
  if (owner === 'user-attachments') throw new Error(NO_DOWNLOADS);
  // GitHub's page about a file is not the file.
  if (view === 'raw' || (view === 'blob' && SHARED_FILE.test(url.pathname))) {
    return { kind: 'file', url: new URL(url.pathname.replace(/^(\/[^/]+\/[^/]+)\/\w+/, '$1'), RAW) };
  }
  return {
    kind: 'repository',
    owner,
    name: repository.replace(/\.git$/i, ''),
    rest: [],
    ...placeIn(view, rest),
  };
}

function placeIn(view: string, rest: string[]): Partial<Repository> {
  const path = rest.join('/');
  const at = (place: string): Partial<Repository> => ({
    rest: place
      .replace(/^refs\/(heads|tags)\//, '')
      .split('/')
      .filter(Boolean),
  });
  if (view === '' || ABOUT_THE_WHOLE.test(view) || (rest.length === 0 && /^(releases|actions)$/.test(view)))
    return {};
  if (/^(tree|commits?|zipball|tarball|zip|tar\.gz)$/.test(view)) return at(path);
  if (/^(blob|blame|edit)$/.test(view)) return { ...at(path), isFile: true };
  if (view === 'archive' && path) return at(path.replace(/\.(zip|tar\.gz)$/, ''));
  if (view === 'releases' && rest[0] === 'tag') return at(rest.slice(1).join('/'));
  if (view === 'releases' && path === 'latest') return { version: 'latest-release' };
  if (view === 'releases' && rest.includes('download')) throw new Error(NO_DOWNLOADS);

  const [, pull, commit] = /^(\d+)(?:\/(?:commits|files|changes)\/([0-9a-f]{7,40})$|\/|$)/.exec(path) ?? [];
  if (view === 'pull' && pull) return commit ? at(commit) : { version: { pull: Number(pull) } };
  throw new Error(
    'That GitHub page names no files to open. Use the address of a repository, branch, folder, commit, tag or pull request.',
  );
}
