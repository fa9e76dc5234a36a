import library from 'node-inspect-extracted';

/** Node's own `inspect`, as a package. JavaScript alone cannot see a promise's state, so each shows as pending. */
export const extracted = library as unknown as typeof import('node:util') & {
  getStringWidth(text: string): number;
};

const { defaultOptions, styles } = extracted.inspect;
const pristine = [{ ...defaultOptions }, { ...styles }];

/** All processes share this library, and these are the settings that one may have changed. */
export function resetInspect(): void {
  Object.assign(defaultOptions, pristine[0]);
  Object.assign(styles, pristine[1]);
}
