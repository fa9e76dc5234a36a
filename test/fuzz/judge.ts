const MAX_MESSAGE = 2000;

const NOT_OURS = /^(Type|Range|Syntax|Reference|URI|Assertion|\$?Zod)Error$/;
/** What the engine, zod or fflate says, passed on inside a message of ours. */
const LEAKED =
  /Cannot read prop|is not a function|is not iterable|call stack size|Invalid (array|string|typed array) length|\[object Object\]|"code": "|unexpected EOF|invalid (block type|distance|length\/literal|gzip data)|Excessive alias|Unresolved alias/;

/** Why this is no clear refusal. Undefined if it is one: a short message that our own code wrote. */
export function faultOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return 'something that is not an error was thrown';
  if (NOT_OURS.test(error.name) || error instanceof DOMException) return error.name;
  const thrownAt = /^ +at .*/m.exec(error.stack!.slice(error.message.length))?.[0] ?? '';
  if (/node_modules|\bnode:/.test(thrownAt)) return "a library's error";
  if (LEAKED.test(error.message)) return "a library's words";
  if (error.message.trim() === '') return 'no message';
  return error.message.length > MAX_MESSAGE ? 'a message too long to read' : undefined;
}
