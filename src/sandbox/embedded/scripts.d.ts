/** Made by build/embedded-scripts.ts. */
declare module 'virtual:embedded-scripts' {
  const scripts: Record<string, { imports: string[]; shared: boolean; load(): Promise<string> }>;
  export default scripts;
  export const python: { url: string; bytes: number };
}
