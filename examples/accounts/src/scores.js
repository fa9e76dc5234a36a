export function best(scores) {
  return [...scores].sort().at(-1);
}
