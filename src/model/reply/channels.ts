// gpt-oss and Gemma 4 put their reasoning in a channel of the reply. A server that lacks their parser passes
// the channels' markers on as text.

const ANALYSIS = /^\s*(?:<\|start\|>assistant)?<\|channel\|>analysis<\|message\|>([^]*?)(?:<\|end\|>|$)/;
const THOUGHT = /^\s*<\|channel>thought\b([^]*?)(?:<channel\|>|$)/;
const ANSWER =
  /^\s*(?:<\|start\|>assistant)?<\|channel\|>(?:final|commentary)<\|message\|>([^]*?)(?:<\|(?:return|end)\|>|$)/;

/** Only markers that open the reply count. */
export function readChannels(text: string, reasoning: string): { text: string; reasoning: string } {
  const thought = ANALYSIS.exec(text) ?? THOUGHT.exec(text);
  const rest = thought ? text.slice(thought[0].length).trimStart() : text;
  return { text: rest.replace(ANSWER, '$1'), reasoning: reasoning + (thought?.[1]?.trim() ?? '') };
}
