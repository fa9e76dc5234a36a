import { lacking, named } from '../../errors.ts';
import type { Program } from '../../program.ts';
import { isIPv4, isIPv6 } from './address.ts';
import { Server } from './server.ts';
import { Socket } from './socket.ts';

/** The class as programs see it: made without the first argument, and with or without `new`. */
export function forProgram<Args extends unknown[], Made extends object>(
  Class: new (program: Program, ...args: Args) => Made,
  program: Program,
): (...args: Args) => Made {
  function Bound(...args: Args): Made {
    return Reflect.construct(Class, [program, ...args], new.target ?? Class);
  }
  return Object.assign(Bound, { prototype: Class.prototype });
}

export function createNet(program: Program): object {
  const connect = (...args: unknown[]): Socket => new Socket(program, Object(args[0])).connect(...args);
  named({ Socket, Server });
  return {
    ...lacking(
      'net',
      `BlockList SocketAddress Stream getDefaultAutoSelectFamily setDefaultAutoSelectFamily
 getDefaultAutoSelectFamilyAttemptTimeout setDefaultAutoSelectFamilyAttemptTimeout`,
    ),
    ...named({ Socket: forProgram(Socket, program), Server: forProgram(Server, program) }),
    ...{ connect, createConnection: connect, createServer: forProgram(Server, program), isIPv4, isIPv6 },
    isIP: (text: string) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0),
  };
}
