import { normalName } from '../../../common/python-names.ts';
import { Failure } from '../../shell/errors.ts';

/** Contents by their paths, which are relative to site-packages. */
export type Files = Map<string, Uint8Array>;

/** The headers of a METADATA or PKG-INFO file, by their names in lower case. */
export type Headers = Map<string, string[]>;

/** One version of one package. */
export interface Distribution {
  name: string;
  /** As its authors spell it. */
  title: string;
  version: string;
  requires: string[];
  headers: Headers;
  /** What a wheel of it holds. One that is installed already has none. */
  files?: Files;
  /** It was made without its compiled parts, and must be seen to import. */
  needsTrial?: boolean;
}

/** A package that cannot be had here, as opposed to a download that failed or was denied. */
export class Refusal extends Failure {}

export function parseHeaders(text: string): Headers {
  const headers: Headers = new Map();
  const [head = ''] = text.split(/\r?\n\r?\n/, 1);
  for (const [, name = '', value = ''] of head.matchAll(/^([\w-]+):(.*)/gm)) {
    const key = name.toLowerCase();
    headers.set(key, [...(headers.get(key) ?? []), value.trim()]);
  }
  return headers;
}

export function distributionOf(metadata: string): Distribution {
  const headers = parseHeaders(metadata);
  const [[title = ''] = [], [version = ''] = []] = [headers.get('name'), headers.get('version')];
  // Both become part of a path.
  if (!/^[a-z\d][\w.-]*$/i.test(title) || !/^[\w.+!-]+$/.test(version))
    throw new Refusal('its metadata has no valid name and version');
  return { name: normalName(title), title, version, requires: headers.get('requires-dist') ?? [], headers };
}

export const infoFolderOf = ({ name, version }: Distribution): string =>
  `${name.replaceAll('-', '_')}-${version}.dist-info`;

/** The sections of a file such as entry_points.txt, each with its lines. Those before any heading are under ''. */
export function sectionsOf(text: string): Map<string, string[]> {
  let lines: string[] = [];
  const sections = new Map([['', lines]]);
  for (const line of text.split('\n').map((each) => each.trim())) {
    if (/^\[.*\]$/.test(line)) sections.set(line.slice(1, -1), (lines = []));
    else if (/^[^#;]/.test(line)) lines.push(line);
  }
  return sections;
}
