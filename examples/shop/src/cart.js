// All amounts are in cents.

export function discount(amount, percent) {
  return Math.round((amount * percent) / 100);
}

export function total(prices, percent) {
  const sum = prices.reduce((a, b) => a + b, 0);
  return sum + discount(sum, percent);
}
