import library from 'node-inspect-extracted';

/** Node's own `inspect`, as a package. JavaScript alone cannot see a promise's state, so each shows as pending. */
const extracted = library as unknown as typeof import('node:util') & { getStringWidth(text: string): number };

export const { inspect, format, formatWithOptions, stripVTControlCharacters, getStringWidth } = extracted;
