export function share({ bill, tip }) {
  return (bill * (100 + tip)) / 100;
}
