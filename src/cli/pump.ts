/** Each call gives the messages that `port` has had since the last, and waits if there are none. */
export function messagePump(port: MessagePort): () => Promise<unknown[]> {
  const waiting: unknown[] = [];
  let wake = (): void => {};
  port.onmessage = ({ data }) => {
    waiting.push(data);
    wake();
  };
  return async () => {
    if (waiting.length === 0) await new Promise<void>((resolve) => (wake = resolve));
    return waiting.splice(0);
  };
}
