/** The build points this at process/next-tick.cjs. */
declare module 'process/' {
  const process: { nextTick: unknown };
  export default process;
}
