import { appendFileSync, lstatSync, renameSync, writeFileSync } from 'node:fs';
import { messageOf } from '../../common/errors';
import { say } from './terminal';

/** The file of `--export`. It grows step by step, so it holds every finished one however the run ends. */
export class ExportFile {
  hasFailed = false;
  readonly #path: string;
  /** A pipe or a device cannot be replaced, so it gets only the whole export. */
  readonly #grows: boolean;
  #started = false;

  constructor(path: string) {
    this.#path = path;
    this.#grows = lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? true;
  }

  /** A failure is reported, and stops nothing: the run's changes can still be written. */
  take(lines: Uint8Array, isWhole: boolean): void {
    try {
      if (isWhole) this.#replace(lines);
      else if (this.#grows && !this.hasFailed) this.#append(lines);
      if (isWhole) this.hasFailed = false;
    } catch (error) {
      this.hasFailed = true;
      say(`tabwright: ${this.#path} could not be written: ${messageOf(error)}`, 'red');
    }
  }

  #append(lines: Uint8Array): void {
    (this.#started ? appendFileSync : writeFileSync)(this.#path, lines);
    this.#started = true;
  }

  #replace(whole: Uint8Array): void {
    if (!this.#grows) return writeFileSync(this.#path, whole);
    const draft = `${this.#path}.${process.pid}.part`;
    writeFileSync(draft, whole, { mode: lstatSync(this.#path, { throwIfNoEntry: false })?.mode });
    renameSync(draft, this.#path);
  }
}
