import assert from 'node:assert';
import { gzipSync } from 'node:zlib';
import { gunzip } from '../../../runtime/shell/gunzip';
import { readTar } from '../../../runtime/shell/tar';
import { mutateBytes, mutateList, mutateText, several } from '../mutate';
import type { Target } from '../target';

const BLOCK = 512;
const OFFSETS = { name: 0, mode: 100, size: 124, time: 136, type: 156, target: 157, magic: 257, prefix: 345 };
type Member = Partial<Record<keyof typeof OFFSETS | 'text', string>>;

const SAMPLE: Member[] = [
  { name: 'package/', type: '5' },
  { name: 'index.js', prefix: 'package', type: '0', text: 'module.exports = 1;\n' },
  { name: '././@LongLink', type: 'L', text: `package/${'long/'.repeat(30)}name\0` },
  { name: 'cut', type: '0', text: 'long' },
  { name: 'PaxHeader', type: 'x', text: '24 path=package/é.json\n22 linkpath=index.js\n' },
  { name: 'package/link', type: '2', target: 'index.js' },
];
const WORDS = ['7777777777', '-1', '1 path=', 'x', 'L', 'K', 'g', '1', '2'];

const usual = (member: Member): Member => ({
  mode: '644',
  size: Buffer.byteLength(member.text ?? '').toString(8),
  time: '14000000000',
  magic: 'ustar',
  ...member,
});

/** With the right checksum, whatever its fields hold. */
function blocksOf(member: Member): Buffer {
  const text = Buffer.from(member.text ?? '');
  const blocks = Buffer.alloc(BLOCK * (1 + Math.ceil(text.length / BLOCK)));
  for (const [field, at] of Object.entries(OFFSETS)) blocks.write(usual(member)[field] ?? '', at, BLOCK - at);
  const header = blocks.fill(' ', 148, 156).subarray(0, BLOCK);
  blocks.write(`${header.reduce((sum, byte) => sum + byte, 0).toString(8)}\0`, 148);
  text.copy(blocks, BLOCK);
  return blocks;
}

export default {
  make(random) {
    function change(member: Member): Member {
      const field = random.pick([...Object.keys(OFFSETS), 'text', 'text']);
      return { ...member, [field]: mutateText(random, usual(member)[field] ?? '', WORDS) };
    }
    const sometimes = (bytes: Buffer) => (random.oneIn(6) ? mutateBytes(random, bytes) : bytes);
    const members = several(random, SAMPLE, (members) => mutateList(random, members, change));
    const tar = Buffer.concat([...members.map(blocksOf), Buffer.alloc(2 * BLOCK)]);
    return sometimes(gzipSync(sometimes(tar), { level: 1 }));
  },
  read(bytes) {
    for (const { mtime } of readTar(gunzip(bytes))) assert(mtime.toJSON(), 'a time is no date');
  },
} satisfies Target<Uint8Array>;
