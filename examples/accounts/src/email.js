export function normalize(address) {
  return address.trim().toLowerCase();
}
