import type { WebContainer } from '@webcontainer/api';
import type { Calls } from '../../../common/rpc';
import type { OpenPort, SandboxPorts } from '../sandbox';
import type { FileServer } from './protocol';

export function containerPorts(
  container: WebContainer,
  fileServer: Calls<FileServer>,
  onOpen: (port: number) => void,
): SandboxPorts & { urlOf(port: number): string } {
  const open = new Map<number, OpenPort>();
  let listener: ((open: OpenPort[]) => void) | undefined;
  const announce = (): void => listener?.([...open.values()].sort((a, b) => a.port - b.port));

  container.on('port', (port, type, url) => {
    if (type === 'open') open.set(port, { port, url });
    else open.delete(port);
    announce();
    if (type === 'open') onOpen(port);
  });

  function urlOf(port: number): string {
    const url = open.get(port)?.url;
    if (!url) throw new Error(`Nothing in the sandbox listens on port ${port}.`);
    return url;
  }

  return {
    urlOf,
    async watch(next) {
      listener = next;
      announce();
    },
    async request(port, request) {
      urlOf(port);
      return fileServer.request(port, request);
    },
  };
}
