import type { WireBody } from '../../model/model';
import { apiUrl } from '../../model/url';

const ROUTE = '/chat/completions';

/** An imported log can name any address, so it is quoted. A scripted model has none. */
function quotedUrl(baseUrl: string | undefined): string {
  if (!baseUrl || !/^https?:\/\//.test(baseUrl)) return `"$OPENAI_BASE_URL${ROUTE}"`;
  return `'${apiUrl(baseUrl, ROUTE).replaceAll("'", `'\\''`)}'`;
}

/** A command that sends the same body again. The key comes from the shell: the log never held it. */
export function curlOf(baseUrl: string | undefined, body: WireBody): string {
  // One line that starts with a brace cannot end the here-document. JSON leaves these controls unescaped.
  const json = JSON.stringify(body).replace(
    /[\x7f-\x9f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
  return [
    `curl --no-buffer --globoff ${quotedUrl(baseUrl)} \\`,
    `  -H 'Content-Type: application/json' \\`,
    `  -H "Authorization: Bearer $OPENAI_API_KEY" \\`,
    `  --data-binary @- <<'JSON'`,
    json,
    'JSON',
    '',
  ].join('\n');
}
