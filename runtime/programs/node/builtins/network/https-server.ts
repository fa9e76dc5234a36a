import { greetedWith, greeting } from './handshake.ts';
import { HttpServer } from './http-server.ts';
import type { Socket } from './socket.ts';

export class HttpsServer extends HttpServer {
  cert: unknown;

  constructor(...args: unknown[]) {
    super(...args);
    this.cert = Object(args[0]).cert;
  }

  protected override _serve(socket: Socket): void {
    const drop = (): unknown => socket.destroy();
    socket.on('error', drop).on('end', drop);
    socket.once('data', (bytes: Uint8Array) => {
      if (greetedWith(bytes) === undefined) return void drop();
      socket.off('error', drop).off('end', drop);
      socket.write(greeting(this.cert));
      super._serve(Object.assign(socket, { encrypted: true }));
      this.emit('secureConnection', socket);
    });
  }
}
