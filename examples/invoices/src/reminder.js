// Sent when an invoice is late.
export function reminder(customer, cents) {
  return `${customer}, ${'$' + (cents / 100).toFixed(2)} is still due.`;
}
