/** What Tabwright keeps in a `.git`, beside git's own files. The real git pays these no attention. */
export const OWN_FILES = {
  /** A line for each version of a secret: the id of a blob that was taken out, or else `sharedVersion`. Also each `admittedPath`. */
  withheld: 'tabwright/withheld',
  /** Why all objects were left out, if the history could not be searched for secrets. */
  unreadable: 'tabwright/unreadable',
  /** The commit that HEAD was at before this git first moved a ref or made a commit. */
  start: 'tabwright/start',
  /** The ids of the commits that this git has made, one a line. */
  commits: 'tabwright/commits',
  /** A line of JSON for each working file that it has replaced or removed: the path, and its ids as found, as staged and as left. */
  checkouts: 'tabwright/checkouts',
} as const;

/** A withheld file whose blob is still there, because an ordinary file has the same contents. */
export const sharedVersion = (oid: string, path: string): string => `${oid} ${JSON.stringify(path)}`;

/** A file that the user has let in. Its other versions stay withheld. */
export const admittedPath = (path: string): string => `admitted ${JSON.stringify(path)}`;

export const loosePath = (oid: string): string => `objects/${oid.slice(0, 2)}/${oid.slice(2)}`;
