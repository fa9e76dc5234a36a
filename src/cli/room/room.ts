import { classPath, newToken, openClassFile, type ClassState } from './class-file';
import { classRoutes } from './class-routes';
import { pathOf, send, type Routes } from './http';
import { lentModelRoutes, type LentModel } from './lent-model';

export interface RoomOptions {
  /** The port that is being served. */
  port: number;
  /** In place of the class's own, or a random one. */
  token?: string;
  lent?: LentModel;
  course?: { address: string; routes?: Routes };
  /** Makes it a live class. `addresses` are where the learners reach the app. */
  live?: { afresh: boolean; addresses(): string[] };
  warn(message: string): void;
}

export interface Room {
  routes: Routes;
  /** Of whoever has the room's link. */
  token: string;
  classState?: ClassState;
}

export const roomLink = (address: string, token: string): string => `${address}#/?room=${token}`;

/** All that `serve` answers beside the app's own files: a lent model, a course and a live class, each optional. */
export async function openRoom({ port, lent, course, live, warn, ...given }: RoomOptions): Promise<Room> {
  const file = live && (await openClassFile(classPath(port), { afresh: live.afresh, warn }));
  const token = given.token ?? file?.state.roomToken ?? newToken();
  if (file) file.state.roomToken = token;
  await file?.save();

  const config = {
    ...(lent && { endpoint: './v1', model: lent.model, contextWindow: lent.contextWindow }),
    ...(lent && lent.upstream.api !== 'chat' && { api: lent.upstream.api }),
    course: course?.address,
  };
  const configRoute: Routes = (request, response) =>
    pathOf(request) === '/config.json' ? Promise.resolve(send(response, 200, config)) : undefined;
  const all = [
    (lent || course) && configRoute,
    lent && lentModelRoutes(lent, token),
    course?.routes,
    file && classRoutes(file, () => live.addresses().map((address) => roomLink(address, token))),
  ];
  const routes: Routes = (request, response) =>
    all.reduce<ReturnType<Routes>>((answer, each) => answer ?? each?.(request, response), undefined);
  return { routes, token, classState: file?.state };
}
