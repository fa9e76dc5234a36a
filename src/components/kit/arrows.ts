const KEYS = { horizontal: ['ArrowLeft', 'ArrowRight'], vertical: ['ArrowUp', 'ArrowDown'] };

/** Where an arrow key, Home or End leads in a list that wraps around. Undefined for any other key. */
export function indexAfterKey(
  key: string,
  index: number,
  count: number,
  direction: keyof typeof KEYS,
): number | undefined {
  const [back, forward] = KEYS[direction];
  if (count === 0) return undefined;
  if (key === back) return (Math.max(index, 0) + count - 1) % count;
  if (key === forward) return (index + 1) % count;
  if (key === 'Home') return 0;
  return key === 'End' ? count - 1 : undefined;
}
