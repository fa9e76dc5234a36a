import { exactText } from '../../../common/encodings';

/** One file as the zip's central directory lists it. See sections 4.3 and 4.5 of PKWARE's APPNOTE. */
export interface ZipEntry {
  name: string;
  encrypted: boolean;
  method: number;
  crc: number;
  size: number;
  /** Zero in a zip that was made on Windows. */
  unixMode: number;
  isFolder: boolean;
  /** The stored bytes, still compressed. */
  data(): Uint8Array;
}

const END = 0x06054b50;
const END_64_LOCATOR = 0x07064b50;
const ENTRY = 0x02014b50;
const IN_ZIP_64 = 0xffffffff;
const [ZIP_64_FIELD, UNICODE_PATH_FIELD] = [0x0001, 0x7075];
const [UNIX, MAC_OS] = [3, 19];

/** The upper half of code page 437, in which Windows Explorer writes Western names. */
const CP_437 =
  'ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐' +
  '└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0';

/** fflate reads zips too, but drops modes, links and checksums. Throws a RangeError on a broken one. */
export function* zipEntries(zip: Uint8Array): Generator<ZipEntry> {
  const view = new DataView(zip.buffer, zip.byteOffset, zip.byteLength);
  const u16 = (at: number): number => view.getUint16(at, true);
  const u32 = (at: number): number => view.getUint32(at, true);
  const u64 = (at: number): number => Number(view.getBigUint64(at, true));

  // A comment of up to 64 kB may follow the end record.
  let end = zip.length - 22;
  while (u32(end) !== END) if (zip.length - --end > 2 ** 16 + 22) throw new RangeError('No end record');
  const end64 = end >= 20 && u32(end - 20) === END_64_LOCATOR ? u64(end - 12) : undefined;
  const count = end64 === undefined ? u16(end + 10) : u64(end64 + 32);
  let at = end64 === undefined ? u32(end + 16) : u64(end64 + 48);

  // The count wraps at 65,536 in some writers' zips, so it is only a lower bound.
  for (let seen = 0; seen < count || u32(at) === ENTRY; seen++) {
    if (u32(at) !== ENTRY) throw new RangeError('No entry');
    const fieldsStart = at + 46 + u16(at + 28);
    const fieldsEnd = fieldsStart + u16(at + 30);
    let name = decodeName(zip.subarray(at + 46, fieldsStart));
    let figures = [u32(at + 24), u32(at + 20), u32(at + 42)];

    for (let field = fieldsStart; field + 4 <= fieldsEnd; field += 4 + u16(field + 2)) {
      let next = field - 4;
      if (u16(field) === ZIP_64_FIELD) figures = figures.map((n) => (n === IN_ZIP_64 ? u64((next += 8)) : n));
      if (u16(field) === UNICODE_PATH_FIELD) {
        name = exactText(zip.subarray(field + 9, field + 4 + u16(field + 2))) || name;
      }
    }

    const [size = 0, storedSize = 0, header = 0] = figures;
    const unixMode = [UNIX, MAC_OS].includes(view.getUint8(at + 5)) ? u16(at + 40) : 0;
    yield {
      name,
      encrypted: (u16(at + 8) & 1) !== 0,
      method: u16(at + 10),
      crc: u32(at + 16),
      size,
      unixMode,
      isFolder: /[\\/]$/.test(name) || (size === 0 && (u16(at + 38) & 0x10) !== 0),
      data() {
        const start = header + 30 + u16(header + 26) + u16(header + 28);
        return zip.subarray(start, start + storedSize);
      },
    };
    at = fieldsEnd + u16(at + 32);
  }
}

/** macOS writes UTF-8 without setting the flag that says so. */
function decodeName(bytes: Uint8Array): string {
  return (
    exactText(bytes) ?? Array.from(bytes, (byte) => CP_437[byte - 128] ?? String.fromCharCode(byte)).join('')
  );
}
