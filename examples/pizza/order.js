const CENTS = { Margherita: 900, Funghi: 1050, Diavola: 1150 };

export function totalOf(pizzas) {
  const cents = pizzas.reduce((sum, name) => sum + CENTS[name], 0);
  return `$${(cents / 100).toFixed(2)}`;
}
