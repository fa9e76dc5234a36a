import type { Call, Tool } from '../../../shell/call.ts';
import { Failure } from '../../../shell/errors.ts';
import type { Input } from '../../../shell/host.ts';
import { parseOptions } from '../../../shell/options.ts';
import { Collector } from '../../../shell/streams.ts';
import { encode } from '../../../shell/text.ts';
import { Editor } from './editor.ts';
import { parseScript } from './parse.ts';

const OPTIONS =
  'n|quiet|silent e|expression= f|file= E|r|regexp-extended i|in-place=? s|separate z|null-data u|unbuffered follow-symlinks';

export const sed: Tool = async (call) => {
  const options = parseOptions(call.args, OPTIONS);
  const scripts: string[] = [];
  for (const [key, value] of options.list)
    if (key === 'e' || key === 'f') scripts.push(key === 'e' ? value : await call.readText(value));
  const script = scripts.length > 0 ? scripts.join('\n') : options.operands.shift();
  const suffix = options.get('i');
  if (script === undefined) throw new Failure('usage: sed [OPTION]... SCRIPT [FILE]...');
  if (suffix !== undefined && script === '') throw new Failure("this is GNU sed: write -i, not -i ''", 2);
  if (suffix !== undefined && options.operands.length === 0) throw new Failure('no input files');
  const editor = new Editor(
    call,
    parseScript(script, options.has('E')),
    options.has('n'),
    options.has('z') ? '\0' : '\n',
  );
  const inputs: { name: string; input: Input }[] = [];
  await call.eachInput(
    options.operands,
    async (input, name) => void inputs.push({ name, input }),
    (name) => `can't read ${name}`,
  );

  for (const group of options.has('i', 's') ? inputs.map((input) => [input]) : [inputs]) {
    if (editor.exitCode !== undefined) break;
    const name = group[0]?.name ?? '';
    const edited = new Collector();
    await editor.run(group, (text) => (suffix === undefined ? call.print(text) : edited.write(encode(text))));
    if (suffix === undefined) continue;
    const isLink = (await call.fs.lstat(call.path(name))).isSymbolicLink;
    if (isLink && !options.has('follow-symlinks')) await replaceLink(call, name, suffix, edited.bytes());
    else {
      if (suffix) await call.write(name + suffix, await call.read(name));
      await call.write(name, edited.bytes());
    }
  }
  call.status = editor.exitCode || (call.status && 2);
};

/** GNU sed puts a new file in the link's place, so what the link led to stays as it was. */
async function replaceLink(call: Call, name: string, suffix: string, bytes: Uint8Array): Promise<void> {
  const path = call.path(name);
  const { mode } = await call.fs.stat(path);
  await (suffix ? call.fs.mv(path, path + suffix) : call.fs.rm(path));
  await call.write(name, bytes);
  await call.fs.chmod(path, mode & 0o777);
}
