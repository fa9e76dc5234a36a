/** Made by build/undici.ts. */
declare module 'virtual:undici' {
  export default function loadUndici(scope: object): object;
}
