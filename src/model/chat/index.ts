import type { Protocol } from '../protocol';
import { readBody } from './read-body';
import { createWriter } from './request';
import { ChatReader } from './stream';

export const protocol: Protocol = {
  createWriter,
  createReader: (reply) => new ChatReader(reply),
  readBody,
};
