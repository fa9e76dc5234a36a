/** The work's result, or what `late` gives or throws once the time is up. */
export function within<T>(milliseconds: number, work: Promise<T>, late: () => T): Promise<T> {
  let timer: ReturnType<typeof setTimeout>;
  const timeUp = new Promise((resolve) => (timer = setTimeout(resolve, milliseconds))).then(late);
  return Promise.race([work, timeUp]).finally(() => clearTimeout(timer));
}
