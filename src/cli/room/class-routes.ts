import type { IncomingMessage } from 'node:http';
import * as z from 'zod';
import { isLoopback } from '../../../common/addresses';
import { MAX_JSON_DEPTH, readJson } from '../../../common/json';
import {
  Invitation,
  Joining,
  MAX_CLASS_REQUEST,
  MAX_LEARNERS,
  Question,
  Sync,
} from '../../../common/live-class';
import type { ClassFile } from './class-file';
import { Classroom, type Learner } from './classroom';
import { bodyOf, pathOf, refuse, sameSecret, send, tokenOf, type Routes } from './http';
import { rateLimit } from './rate-limit';

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const TOO_FAST = 'That is too many requests. Wait a few seconds, and try again.';

/**
 * A live class, under /class/. There are three kinds of token: the room's lets you join, a learner's speaks for
 * that learner alone, and the board's reads the class. Every request is a POST of JSON.
 */
export function classRoutes(file: ClassFile, links: () => string[]): Routes {
  const classroom = new Classroom(file);
  // A whole class may be behind one address.
  const mayJoin = rateLimit(60, 1);
  const maySync = rateLimit(30, 5);

  function requireRoom(request: IncomingMessage): void {
    if (!sameSecret(tokenOf(request), file.state.roomToken))
      throw new Refusal(
        401,
        'This link is for another class. Open the room’s link again, or scan its QR code.',
      );
  }

  function requireLearner(request: IncomingMessage): Learner {
    const learner = classroom.learnerWith(tokenOf(request));
    if (!learner) throw new Refusal(401, 'You are no longer in this class.');
    if (!maySync(learner.id)) throw new Refusal(429, TOO_FAST);
    return learner;
  }

  function requireInstructor(request: IncomingMessage): void {
    if (!isFromThisMachine(request))
      throw new Refusal(403, 'The board opens only on the machine that serves the class, at localhost.');
    if (!sameSecret(tokenOf(request), file.state.boardToken))
      throw new Refusal(401, 'Open the board by the link that `tabwright serve` printed.');
  }

  async function answer(path: string, request: IncomingMessage): Promise<unknown> {
    if (path.startsWith('board')) requireInstructor(request);
    if (request.method !== 'POST') throw new Refusal(405, 'A class takes only POST requests.');
    switch (path) {
      case 'room':
        return requireRoom(request);
      case 'join': {
        if (!mayJoin(request.socket.remoteAddress ?? '')) throw new Refusal(429, TOO_FAST);
        requireRoom(request);
        const token = await classroom.join(await read(request, Joining));
        if (token) return { token };
        throw new Refusal(409, `The class is full: it holds ${MAX_LEARNERS} learners. Tell the instructor.`);
      }
      case 'sync':
        return classroom.sync(requireLearner(request), tokenOf(request), await read(request, Sync));
      case 'leave':
        return classroom.remove(requireLearner(request).id);
      case 'board': {
        const options = await read(request, z.object({ withHandedIn: z.boolean().default(false) }));
        return { ...classroom.board(options), links: links() };
      }
      case 'board/invite':
        return classroom.invite(await read(request, Invitation));
      case 'board/poll':
        return classroom.showPoll(await read(request, Question));
      case 'board/hide-poll':
        return classroom.hidePoll();
      case 'board/helped':
        return classroom.helped(await read(request, z.object({ learner: z.string(), help: z.string() })));
      case 'board/remove':
        return classroom.remove((await read(request, z.object({ learner: z.string() }))).learner);
      default:
        throw new Refusal(404, 'A class has nothing at this address.');
    }
  }

  return (request, response) => {
    const path = /^\/class\/(.*)/.exec(pathOf(request))?.[1];
    if (path === undefined) return undefined;
    return answer(path, request).then(
      (json) => send(response, 200, json ?? {}),
      (error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        refuse(response, error.status, error.message);
      },
    );
  };
}

async function read<Value>(request: IncomingMessage, schema: z.ZodType<Value>): Promise<Value> {
  const body = await bodyOf(request, MAX_CLASS_REQUEST);
  if (body === undefined)
    throw new Refusal(413, `A request may be ${MAX_CLASS_REQUEST / 2 ** 10} kB at most.`);
  const { data, error } = schema.safeParse(readJson(body, MAX_JSON_DEPTH.fromModel));
  if (!error) return data;
  const place = error.issues[0]?.path.join('.') || 'request';
  throw new Refusal(
    400,
    `The class does not take this ${place}. It is empty, too long or of the wrong kind.`,
  );
}

/**
 * A connection from loopback is not enough. Another site's page in the instructor's browser makes one too, with
 * its own Origin, or its own Host if it has pointed its name here. So does a tunnel, which says whom it forwards.
 */
export function isFromThisMachine({ socket, headers }: IncomingMessage): boolean {
  const own = `http://${headers.host}`;
  return (
    /^(::1$|(::ffff:)?127\.)/.test(socket.remoteAddress ?? '') &&
    URL.canParse(own) &&
    isLoopback(own) &&
    (headers.origin ?? own) === own &&
    !Object.keys(headers).some((name) => /^(forwarded|via|x-forwarded-.*|x-real-ip)$/.test(name))
  );
}
