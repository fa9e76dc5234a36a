import { request } from 'node:http';
import { LIMITS, type PortRequest, type PortResponse } from '../../sandbox';

export function requestLocal(
  port: number,
  { method, path, headers, body }: PortRequest,
): Promise<PortResponse> {
  return new Promise((resolve, reject) => {
    const options = {
      host: 'localhost',
      port,
      method,
      path,
      headers: Object.fromEntries(headers),
      agent: false,
    };
    const outgoing = request(options, (response) => {
      const chunks: Buffer[] = [];
      let size = 0;
      response.on('error', reject).on('data', (chunk: Buffer) => {
        chunks.push(chunk);
        size += chunk.length;
        if (size > LIMITS.fileBytes)
          outgoing.destroy(new Error(`The answer from port ${port} is too large.`));
      });
      response.on('end', () =>
        resolve({
          status: response.statusCode ?? 502,
          headers: Object.entries(response.headers).flatMap(([name, values = []]) =>
            [values].flat().map((value): [string, string] => [name, value]),
          ),
          body: Buffer.concat(chunks),
        }),
      );
    });
    outgoing.on('error', reject).end(body && Buffer.from(body));
  });
}
