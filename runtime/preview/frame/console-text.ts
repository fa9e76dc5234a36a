/** The arguments of `console.log` as one line, with its `%s` and the like filled in. */
export function consoleText([first = '', ...rest]: unknown[]): string {
  const fill = (mark: string): string => {
    if (mark === '%%') return '%';
    if (rest.length === 0) return mark;
    const value = rest.shift();
    return mark === '%c' ? '' : textOf(value);
  };
  const head = typeof first === 'string' ? first.replace(/%[sdifoOc%]/g, fill) : textOf(first);
  return [head, ...rest.map(textOf)].join(' ').trim();
}

function textOf(value: unknown): string {
  if (typeof value !== 'object' || value === null || value instanceof Error) return String(value);
  if ('outerHTML' in value) return String(value.outerHTML).replace(/>.*/s, '>');
  try {
    return JSON.stringify(value, (_, part) =>
      part instanceof Map || part instanceof Set ? [...part] : part instanceof Error ? String(part) : part,
    );
  } catch {
    return Object.prototype.toString.call(value);
  }
}
