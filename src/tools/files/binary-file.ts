import { filetypeinfo } from 'magic-bytes.js';
import { IMAGE_TYPES, MAX_IMAGE_BYTES, readImage } from '../../../common/images';
import type { ToolOutput } from '../../harness/tool';

/** Enough for a tar's header. */
const FIRST_BYTES = 512;

/** Names a file that is not text by its first bytes, and attaches it if it is a picture that the model can see. */
export async function describeBinary(
  path: string,
  bytes: Uint8Array,
  seesImages: boolean,
): Promise<ToolOutput> {
  const kinds = filetypeinfo(bytes.subarray(0, FIRST_BYTES));
  // A zip is also every format that is built on it, so the file's own extension picks among them.
  const kind = kinds.find(({ extension }) => path.toLowerCase().endsWith(`.${extension}`)) ?? kinds[0];
  const name = kind ? ` (${(kind.extension || kind.typename).toUpperCase()})` : '';
  const what = `${path} is a binary file${name} of ${bytes.length} bytes`;
  const mediaType = kinds.find(({ mime = '' }) => IMAGE_TYPES.includes(mime))?.mime;
  if (!mediaType) return { text: `[${what}${kind ? ', which cannot be shown as text' : ''}.]` };
  if (!seesImages) return { text: `[${what}. You cannot see pictures.]` };

  const image = await fitted(bytes, mediaType);
  if (!image) return { text: `[${what}. It is too large or damaged, so it cannot be shown.]` };
  return { text: `[${what}. The picture is attached.]`, images: [image] };
}

/** A picture that a provider refuses would be refused again in every later request. */
async function fitted(
  bytes: Uint8Array,
  type: string,
): Promise<NonNullable<ToolOutput['images']>[number] | undefined> {
  // Node cannot decode one.
  if (!('createImageBitmap' in globalThis))
    return bytes.length <= MAX_IMAGE_BYTES ? { bytes, mediaType: type } : undefined;
  return readImage(new File([bytes.slice()], 'picture', { type })).catch(() => undefined);
}
