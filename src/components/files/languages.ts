import { LanguageSupport, StreamLanguage, type StreamParser } from '@codemirror/language';
import { tags } from '@lezer/highlight';

/** Each `colour` names a token in src/styles. */
export const COLOURS = [
  { colour: 'syntax-keyword', tag: [tags.keyword, tags.tagName] },
  { colour: 'syntax-string', tag: [tags.string, tags.regexp, tags.monospace] },
  { colour: 'syntax-number', tag: [tags.number, tags.bool, tags.null, tags.atom] },
  {
    colour: 'syntax-name',
    tag: [
      ...[
        tags.function(tags.variableName),
        tags.function(tags.propertyName),
        tags.standard(tags.variableName),
      ],
      ...[tags.typeName, tags.className, tags.attributeName, tags.link],
    ],
  },
  { colour: 'syntax-comment', tag: [tags.comment, tags.meta] },
  { colour: 'ok', tag: [tags.inserted] },
  { colour: 'danger', tag: [tags.deleted] },
];

const script = (typescript: boolean, jsx: boolean) => async (): Promise<LanguageSupport> =>
  (await import('@codemirror/lang-javascript')).javascript({ typescript, jsx });
const byTokens = (mode: StreamParser<unknown>): LanguageSupport =>
  new LanguageSupport(StreamLanguage.define(mode));

/** By a file's extension, or the name on a code fence. */
const LANGUAGES: [RegExp, () => Promise<LanguageSupport>][] = [
  [/\.([cm]?jsx?|javascript)$/i, script(false, true)],
  [/\.([cm]?ts|typescript)$/i, script(true, false)],
  [/\.tsx$/i, script(true, true)],
  [/\.(json[c5l]?|webmanifest|map)$/i, async () => (await import('@codemirror/lang-json')).json()],
  [/\.(css|scss|less)$/i, async () => (await import('@codemirror/lang-css')).css()],
  [/\.(html?|svelte|vue|astro|svg|xml)$/i, async () => (await import('@codemirror/lang-html')).html()],
  [/\.(mdx?|markdown)$/i, async () => (await import('@codemirror/lang-markdown')).markdown()],
  [/\.ya?ml$/i, async () => (await import('@codemirror/lang-yaml')).yaml()],
  [/\.py(thon)?$/i, async () => (await import('@codemirror/lang-python')).python()],
  [
    /\.((ba|z)?sh|shell|console)$/i,
    async () => byTokens((await import('@codemirror/legacy-modes/mode/shell')).shell),
  ],
  [/\.(diff|patch)$/i, async () => byTokens((await import('@codemirror/legacy-modes/mode/diff')).diff)],
  [/\.sql$/i, async () => byTokens((await import('@codemirror/legacy-modes/mode/sql')).standardSQL)],
];

/** Each is fetched when it is first needed. Without it, the text is plain. */
export async function languageOf(path: string): Promise<LanguageSupport | undefined> {
  const load = LANGUAGES.find(([pattern]) => pattern.test(path))?.[1];
  return load?.().catch(() => undefined);
}
