import { ANTHROPIC_VERSION, APIS } from '../../../common/model-apis';
import type { ModelInfo, WireBody } from '../../model/model';
import { apiUrl } from '../../model/url';

/** An imported log can name any address, so it is quoted. A scripted model has none. */
function quotedUrl(baseUrl: string | undefined, route: string): string {
  if (!baseUrl || !/^https?:\/\//.test(baseUrl)) return `"$OPENAI_BASE_URL${route}"`;
  return `'${apiUrl(baseUrl, route).replaceAll("'", `'\\''`)}'`;
}

/** A command that sends the same body again. The key comes from the shell: the log never held it. */
export function curlOf({ url, api = 'chat' }: Pick<ModelInfo, 'url' | 'api'>, body: WireBody): string {
  // One line that starts with a brace cannot end the here-document. JSON leaves these controls unescaped.
  const json = JSON.stringify(body).replace(
    /[\x7f-\x9f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
  return [
    `curl --no-buffer --globoff ${quotedUrl(url, APIS[api].route)} \\`,
    `  -H 'Content-Type: application/json' \\`,
    ...(api === 'messages' ? [`  -H 'anthropic-version: ${ANTHROPIC_VERSION}' \\`] : []),
    `  -H "Authorization: Bearer $OPENAI_API_KEY" \\`,
    `  --data-binary @- <<'JSON'`,
    json,
    'JSON',
    '',
  ].join('\n');
}
