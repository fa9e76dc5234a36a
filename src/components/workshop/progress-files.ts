import { readableText } from '../../../common/encodings';
import { readBytes } from '../../../common/read-bytes';
import { readProgressFile, type ProgressFile } from '../../workshop/progress';

const MAX_BYTES = 10 * 2 ** 20;

export async function openProgressFile(file: File): Promise<ProgressFile> {
  if (file.size > MAX_BYTES) throw new Error(`${file.name} is over 10 MB, so it is not a progress file.`);
  return readProgressFile(file.name, readableText(await readBytes(file)));
}
