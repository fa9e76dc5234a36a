/** Removes secrets, and the half-masked copies that providers print. */
export function redact(text: string, secrets: string[]): string {
  const forms = secrets
    .filter((secret) => secret.length >= 4)
    .flatMap((secret) => [
      secret,
      encodeURIComponent(secret),
      JSON.stringify(secret).slice(1, -1),
      secret.replaceAll('/', '\\/'),
    ]);
  return forms
    .reduce((rest, form) => rest.replaceAll(form, '[hidden]'), text)
    .replace(/[\w-]{0,24}(?<!\*)\*{4,}[\w-]{2,}/g, '[hidden]');
}
