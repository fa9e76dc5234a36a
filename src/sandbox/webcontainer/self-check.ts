import type { Sandbox } from '../sandbox';

const PROGRAM = `const fs = require('fs');
fs.writeFileSync('probe', fs.readFileSync('probe').reverse());
process.stdin.pipe(process.stdout);
console.error('apart');
process.exitCode = 3;`;

/** StackBlitz can change the runtime at any time, so each boot tries what everything else stands on. */
export async function selfCheck({ files, spawn }: Sandbox): Promise<void> {
  const file = (bytes: Uint8Array) => ({ kind: 'file', bytes, executable: false }) as const;
  await files.reset([
    { path: 'probe', node: file(Uint8Array.of(0, 13, 10, 255)) },
    { path: 'probe.cjs', node: file(new TextEncoder().encode(PROGRAM)) },
  ]);
  const output = { stdout: '', stderr: '' };
  const process = await spawn('echo piped | node probe.cjs', {
    onOutput: (stream, bytes) => (output[stream] += new TextDecoder().decode(bytes)),
  });
  const code = await process.wait();
  if (code !== 3 || output.stdout !== 'piped\n' || !output.stderr.includes('apart')) {
    throw new Error(`a small program ended with code ${code} and printed ${JSON.stringify(output)}`);
  }
  const written = (await files.takeChanges()).find(({ path }) => path === 'probe')?.node;
  if (written?.kind !== 'file' || written.bytes.join() !== '255,10,13,0') {
    throw new Error('a file that a program wrote did not come back');
  }
  await files.reset([]);
}
