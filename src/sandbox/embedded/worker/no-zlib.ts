/** just-bash imports node:zlib for commands that the shell replaces with its own. */
function unavailable(): never {
  throw new Error('This command cannot use zlib in the sandbox.');
}

export { unavailable as gunzipSync, unavailable as gzipSync };
export const constants = {};
