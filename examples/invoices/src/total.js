// The last row of an invoice.
export function total(items) {
  const cents = items.reduce((sum, item) => sum + item.cents, 0);
  return `Total: ${'$' + (cents / 100).toFixed(2)}`;
}
