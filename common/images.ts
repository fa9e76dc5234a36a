export interface AttachedImage {
  mediaType: string;
  bytes: Uint8Array;
}

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/webp', 'image/gif'];
export const MAX_IMAGES = 8;

/** Providers shrink what is larger, and the image is sent again with every request. */
const MAX_SIDE = 2000;
export const MAX_IMAGE_BYTES = 2 * 2 ** 20;

export async function readImage(file: File): Promise<AttachedImage> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not an image that this browser can read. Use PNG, JPEG, WebP or GIF.`);
  });
  const scale = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
  const fits = scale === 1 && file.size <= MAX_IMAGE_BYTES && IMAGE_TYPES.includes(file.type);
  const image = fits ? file : await asJpeg(bitmap, scale);
  bitmap.close();
  return { mediaType: image.type, bytes: new Uint8Array(await image.arrayBuffer()) };
}

function asJpeg(bitmap: ImageBitmap, scale: number): Promise<Blob> {
  const [width, height] = [Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale)];
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d');
  if (!context) throw new Error('This image is too large, and the browser could not shrink it.');
  // JPEG has no transparency, and would turn it black.
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  context.drawImage(bitmap, 0, 0, width, height);
  return canvas.convertToBlob({ type: 'image/jpeg', quality: 0.88 });
}
