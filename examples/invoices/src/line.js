// One row of an invoice.
export function line({ name, cents }) {
  return `${name}: ${'$' + (cents / 100).toFixed(2)}`;
}
