/** Applies a Set-Cookie line to a jar for one site. Only the name, the value and expiry are heeded. */
export function setCookie(jar: Map<string, string>, line: string): void {
  const [, name, value = ''] = /^\s*([^=;\s]+)\s*=([^;]*)/.exec(line) ?? [];
  if (!name) return;
  const maxAge = /;\s*max-age=([^;]*)/i.exec(line)?.[1];
  const expires = /;\s*expires=([^;]*)/i.exec(line)?.[1];
  const expired = maxAge ? Number(maxAge) <= 0 : Date.parse(expires ?? '') <= Date.now();
  if (expired) jar.delete(name);
  else jar.set(name, value.trim());
}

export function cookieHeader(jar: Map<string, string>): string {
  return [...jar].map(([name, value]) => `${name}=${value}`).join('; ');
}
