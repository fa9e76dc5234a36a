declare const streamProcess: { nextTick: unknown };
export = streamProcess;
