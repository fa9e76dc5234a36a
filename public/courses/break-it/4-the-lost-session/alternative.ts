import type { Pieces, Result } from 'tabwright';

export const afterChat = () => {};

export const onEntry: Pieces['onEntry'] = async (entry, host) =>
  host.save([...(await host.load()), { id: entry.id, entry }]);

export const repair: Pieces['repair'] = (history) => {
  const open = new Map<string, Result>();
  const text = 'A crash hid the result. The command may have run.';
  for (const entry of history) {
    if (entry.type === 'result') open.delete(entry.callId);
    if (entry.type !== 'assistant') continue;
    for (const { id: callId, name: tool } of entry.calls)
      open.set(callId, {
        type: 'result',
        status: 'interrupted',
        callId,
        tool,
        text,
      });
  }
  return [...open.values()];
};
