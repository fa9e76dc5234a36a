import type { Random } from '../support/random';

/** One parser, and how to make input for it. */
export interface Target<Input = unknown> {
  /** A valid sample, spoilt. It depends on `random` alone, so that an input can be made again from its number. */
  make(random: Random): Input;
  /** Reads the input as the product does, and asserts what must hold of the result. It refuses by throwing. */
  read(input: Input): unknown;
}

/** For a refusal that a parser answers with, where others throw it. */
export class Refusal extends Error {}
