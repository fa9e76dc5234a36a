import { satisfies, validRange } from '@renovatebot/pep440';
import { normalName } from '../../../common/python-names.ts';
import { Failure } from '../../shell/errors.ts';
import { markerHolds } from './markers.ts';

export interface Requirement {
  /** As it was written, without its marker. */
  text: string;
  name: string;
  extras: string[];
  /** Such as `>=1.2,<2`. Empty for any version. */
  range: string;
  /** From `--hash`: the only files that will do. */
  hashes?: string[];
}

const REQUIREMENT = /^([a-z\d](?:[\w.-]*[a-z\d])?)\s*(?:\[([^\]]*)\])?\s*\(?([^()]*)\)?$/i;

export const isUrl = (text: string): boolean => /^[a-z][a-z\d+]*:|^[\w.[\], -]+@/i.test(text);

export function refuseUrl(text: string): never {
  throw new Failure(
    `${text} was refused: packages come from the index that the user has set, never from a URL.`,
  );
}

export const extrasIn = (list = ''): string[] => (list.match(/[^\s,]+/g) ?? []).map(normalName);

/** Undefined where its marker does not hold, with that extra or with none. */
export function parseRequirement(line: string, extra?: string): Requirement | undefined {
  const [, written = '', marker] = /^([^;]*)(?:;(.*))?$/s.exec(line) ?? [];
  const text = written.trim();
  if (marker?.trim() && !markerHolds(marker, extra)) return undefined;
  if (isUrl(text)) refuseUrl(text);
  const [, name, extras, spaced = ''] = REQUIREMENT.exec(text) ?? [];
  // Old packages say `>=3.6.*`, which pip took for years.
  const range = spaced.replace(/\s+|,\s*$/g, '').replace(/([<>]=?[\d.]+)\.\*/g, '$1');
  if (!name || (range && !validRange(range)))
    throw new Failure(`Invalid requirement: '${line}'. One looks like: requests>=2.31`);
  return { text, name: normalName(name), extras: extrasIn(extras), range };
}

export const allows = (range: string, version: string): boolean =>
  range === '' || satisfies(version, range, { prereleases: true });

/** What these lines ask for here, with each of the extras. */
export function requirementsIn(lines: string[], extras: string[] = []): Requirement[] {
  return lines.flatMap(
    (line) => ['', ...extras].map((extra) => parseRequirement(line, extra)).find(Boolean) ?? [],
  );
}
