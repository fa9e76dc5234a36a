/**
 * A scripted model that a test steers call by call, so that each next call can be decided from the last real result.
 * Give `script` to an endpoint, and send any message.
 */
export function puppet() {
  let reply = deferred();
  let result = deferred();
  let started = false;

  function send(next) {
    const answered = (result = deferred());
    reply.resolve(next);
    return answered.promise;
  }
  const call = (name, input) => send({ calls: [{ name, arguments: input }] });

  return {
    async script({ messages }) {
      if (started) result.resolve(messages.findLast(({ role }) => role === 'tool')?.text);
      started = true;
      const next = await reply.promise;
      reply = deferred();
      return next;
    },
    call,
    open: (url) => call('browser', { action: 'open', url }),
    act: (action, target, text) => call('browser', { action, target, text }),
    finish: (text) => void send({ text }),
  };
}

function deferred() {
  let resolve;
  const promise = new Promise((given) => (resolve = given));
  return { promise, resolve };
}
