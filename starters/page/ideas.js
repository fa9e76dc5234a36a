/** A new list with the idea at its end. A blank idea is left out. */
export function withIdea(ideas, text) {
  return text.trim() ? [...ideas, text.trim()] : ideas;
}

export function summaryOf({ length }) {
  if (length === 0) return 'No ideas yet';
  return length === 1 ? '1 idea' : `${length} ideas`;
}
