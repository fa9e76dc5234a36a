import { connect } from '../../common/rpc';
import { connectModel } from '../../src/model/connect';

/** Gives the reply or the error, with all that streamed. `stopAfter` presses Stop after that many pieces of text. */
async function ask(endpoint, request, stopAfter = Infinity) {
  const model = await connectModel(endpoint, undefined);
  const stop = new AbortController();
  const events = [];
  function onEvent(event) {
    events.push(event);
    if (events.filter(({ type }) => type === 'text').length >= stopAfter) stop.abort(new Error('Stopped'));
  }
  for (;;) {
    const body = model.prepare({ tools: [], ...request });
    try {
      return {
        reply: await model.send(body, { signal: stop.signal, onEvent }),
        body,
        events,
        info: model.info,
      };
    } catch (error) {
      if (!error.adapted)
        return { error: { ...error, message: error.message }, body, events, info: model.info };
    }
  }
}

connect(self, { ask });
