import { unescaped } from '../../../common/addresses';

export type GitHubPlace =
  /** `rest` is a branch, tag or commit and then a path. A branch's name may have slashes, so only GitHub can tell them apart. */
  | { kind: 'repository'; owner: string; name: string; rest: string[]; isFile: boolean }
  | { kind: 'gist'; id: string };

const NAME = /^(?!\.+$)[\w.-]+$/;

/** Undefined for an address that is no repository, folder, file or gist on GitHub. */
export function gitHubPlace(url: URL): GitHubPlace | undefined {
  const parts = url.pathname.split('/').filter(Boolean).map(unescaped);
  if (url.hostname === 'gist.github.com') {
    const id = parts.slice(0, 2).findLast((part) => /^[0-9a-f]{5,}$/i.test(part));
    return id ? { kind: 'gist', id } : undefined;
  }
  const [owner = '', repository = '', view, ...rest] = parts;
  if (!/^(www\.)?github\.com$/.test(url.hostname) || !NAME.test(owner) || !NAME.test(repository))
    return undefined;
  const inTree = view === 'tree' || view === 'blob' || view === 'commit';
  return {
    kind: 'repository',
    owner,
    name: repository.replace(/\.git$/i, ''),
    rest: inTree ? rest : [],
    isFile: view === 'blob',
  };
}
