// Pieces of syntax that more than one target puts into its samples.

export const YAML_WORDS = [
  ...['---\n', '...\n', ': ', '- ', '? ', '  ', '>\n', '|\n', ' #', '[', '{', '"', '\nkey: value\n'],
  ...['&a ', '*a', '<<: ', '!!binary ', '!!set ', '%YAML 1.1\n', '\nx: &a [*a]\n', '\n[a]: b\n'],
];

export const JSON_WORDS = ['{', '}', '[', ']', '"', "'", ',', '\\', '\\u', '{"a":', 'None', 'null', '```'];
