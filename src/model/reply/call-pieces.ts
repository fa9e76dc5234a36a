import { parseJson } from '../json';
import type { Json } from '../model';
import { ARGUMENTS, LoopingText } from './repetition';

/** Part of a call. Any field may be empty. */
export type CallPiece = Omit<StreamedCall, 'arguments'> & { arguments: string };

export interface StreamedCall {
  id: string;
  index: number | undefined;
  name: string;
  arguments: LoopingText;
  /** Gemini's thought signature. */
  extra?: Json;
}

export const MAX_CALLS = 200;
export const MAX_EQUAL_CALLS = 12;

const isWhole = ({ arguments: { text } }: StreamedCall): boolean =>
  text.trimEnd().endsWith('}') && parseJson(text) !== undefined;

/** Joins the pieces of streamed calls. Ids and indexes may each be missing or repeated, so neither decides alone. */
export class CallPieces {
  readonly calls: StreamedCall[] = [];

  constructor(private readonly tools: () => string[]) {}

  add({ id, index, name, arguments: args, extra }: CallPiece): StreamedCall {
    let call = this.openCall(id, index, name);
    if (!call || this.startsAnother(call, id, name, args)) {
      call = {
        id,
        index,
        name: name || (id ? '' : (call?.name ?? '')),
        arguments: new LoopingText(ARGUMENTS),
      };
      this.calls.push(call);
    } else if (name !== call.name) call.name += name;
    call.id ||= id;
    call.extra = extra ?? call.extra;
    if (replaces(args, call.arguments.text)) call.arguments.text = '';
    call.arguments.add(args);
    return call;
  }

  /** The model writes the same call again and again. */
  get areLooping(): boolean {
    if (this.calls.length <= MAX_EQUAL_CALLS) return false;
    // The newest is still being written.
    const [first, ...others] = this.calls.slice(-MAX_EQUAL_CALLS - 1, -1);
    return others.every((call) => call.name === first?.name && call.arguments.text === first.arguments.text);
  }

  private openCall(id: string, index: number | undefined, name: string): StreamedCall | undefined {
    const atIndex = this.calls.filter((call) => index === undefined || (call.index ?? index) === index);
    const open = atIndex.findLast((call) => id !== '' && call.id === id) ?? atIndex.at(-1);
    // A piece that names nothing continues the last call, whatever index it claims.
    return open ?? (id || name ? undefined : this.calls.at(-1));
  }

  private startsAnother(open: StreamedCall, id: string, name: string, args: string): boolean {
    if (id && open.id && id !== open.id) return name !== '' || isWhole(open);
    if (name && open.name && name !== open.name) {
      return !this.tools().some((tool) => tool.startsWith(open.name + name));
    }
    return args.startsWith('{') && !replaces(args, open.arguments.text) && isWhole(open);
  }
}

/** Some servers send `{}` before the real arguments, and some resend all that came so far. */
function replaces(piece: string, soFar: string): boolean {
  if (soFar.length < 2 || !piece.startsWith('{')) return false;
  return soFar === '{}' || (piece.length >= soFar.length && piece.startsWith(soFar));
}
