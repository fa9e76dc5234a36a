// What readable-stream gets for `process`. Each process has its own copy, and fills it in: see run.ts.
module.exports = { nextTick: undefined };
