import type { Protocol } from '../protocol';
import { readBody } from './read-body';
import { createWriter } from './request';
import { MessagesReader } from './stream';

export const protocol: Protocol = {
  createWriter,
  createReader: (reply) => new MessagesReader(reply),
  readBody,
};
