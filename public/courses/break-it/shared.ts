import { expect, type Report } from 'tabwright/lesson';

/** One line, repeated until it takes up this much room. */
export function repeated(line: string, characters: number): string {
  return `${line}\n`.repeat(Math.ceil(characters / (line.length + 1)));
}

/** Fails the check unless the run ended with such a receipt. Returns its reason. */
export function expectReceipt({ history }: Report, verified: boolean): string {
  const receipt = history.findLast((entry) => entry.type === 'receipt');
  expect(
    receipt?.verified === verified,
    `The run ends with a receipt that has verified: ${verified}.`,
    receipt
      ? `It has verified: ${receipt.verified}, with the reason “${receipt.reason}”`
      : 'There is no receipt.',
  );
  return receipt.reason;
}
