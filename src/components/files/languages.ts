import type { Extension } from '@codemirror/state';

const script = (typescript: boolean, jsx: boolean) => async (): Promise<Extension> =>
  (await import('@codemirror/lang-javascript')).javascript({ typescript, jsx });

const LANGUAGES: [RegExp, () => Promise<Extension>][] = [
  [/\.[cm]?jsx?$/i, script(false, true)],
  [/\.[cm]?ts$/i, script(true, false)],
  [/\.tsx$/i, script(true, true)],
  [/\.(json[c5l]?|webmanifest|map)$/i, async () => (await import('@codemirror/lang-json')).json()],
  [/\.(css|scss|less)$/i, async () => (await import('@codemirror/lang-css')).css()],
  [/\.(html?|svelte|vue|astro|svg|xml)$/i, async () => (await import('@codemirror/lang-html')).html()],
  [/\.(mdx?|markdown)$/i, async () => (await import('@codemirror/lang-markdown')).markdown()],
  [/\.ya?ml$/i, async () => (await import('@codemirror/lang-yaml')).yaml()],
  [/\.py$/i, async () => (await import('@codemirror/lang-python')).python()],
];

/** Each is fetched when a file first needs it. Without it, the file is plain text. */
export async function languageOf(path: string): Promise<Extension> {
  const load = LANGUAGES.find(([pattern]) => pattern.test(path))?.[1];
  return (await load?.().catch(() => undefined)) ?? [];
}
