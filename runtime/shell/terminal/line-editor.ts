import type { Key } from './keys.ts';

const graphemes = new Intl.Segmenter();

/** The text being typed, split at the cursor, with the history to recall from. */
export class LineEditor {
  before = '';
  after = '';
  readonly history: string[] = [];
  /** Set during Ctrl-R. */
  query: string | undefined;
  #recalled = 0;
  #draft = '';
  #cut = '';

  get text(): string {
    return this.before + this.after;
  }

  /** Empties the line, and gives what it held. */
  take(): string {
    const { text } = this;
    [this.before, this.after, this.query, this.#recalled] = ['', '', undefined, 0];
    return text;
  }

  remember(command: string): void {
    if (command.trim() !== '' && command !== this.history.at(-1)) this.history.push(command);
  }

  #recall(stepsBack: number): void {
    if (stepsBack < 0 || stepsBack > this.history.length) return;
    if (this.#recalled === 0) this.#draft = this.text;
    this.#recalled = stepsBack;
    [this.before, this.after] = [this.history[this.history.length - stepsBack] ?? this.#draft, ''];
  }

  #search(query: string, skip: number): void {
    this.query = query;
    const index = this.history.toReversed().findIndex((command, at) => at >= skip && command.includes(query));
    if (index >= 0 && query !== '') this.#recall(index + 1);
  }

  #moveTo(index: number): void {
    const { text } = this;
    [this.before, this.after] = [text.slice(0, index), text.slice(index)];
  }

  #cutBackTo(index: number): void {
    [this.before, this.#cut] = [this.before.slice(0, index), this.before.slice(index)];
  }

  press(key: Key): void {
    const { before, after, query } = this;
    if (key.name === 'search') return this.#search(query ?? '', this.#recalled);
    if (query !== undefined && key.name === 'text') return this.#search(query + key.text, this.#recalled - 1);
    if (query !== undefined && key.name === 'backspace') return this.#search(query.slice(0, -1), 0);
    this.query = undefined;
    const previous = graphemes.segment(before).containing(before.length - 1)?.index ?? 0;
    const next = graphemes.segment(after).containing(0)?.segment.length ?? 0;
    switch (key.name) {
      case 'text':
        this.before += key.text;
        break;
      case 'yank':
        this.before += this.#cut;
        break;
      case 'backspace':
        this.before = before.slice(0, previous);
        break;
      case 'delete':
      case 'endOfInput':
        this.after = after.slice(next);
        break;
      case 'cutToEnd':
        [this.after, this.#cut] = ['', after];
        break;
      case 'cutToStart':
        return this.#cutBackTo(0);
      case 'cutWord':
        return this.#cutBackTo(before.search(/\S*\s*$/));
      case 'left':
        return this.#moveTo(previous);
      case 'right':
        return this.#moveTo(before.length + next);
      case 'home':
        return this.#moveTo(0);
      case 'end':
        return this.#moveTo(Infinity);
      case 'wordLeft':
        return this.#moveTo(before.search(/\w*\W*$/));
      case 'wordRight':
        return this.#moveTo(before.length + (/^\W*\w*/.exec(after)?.[0].length ?? 0));
      case 'up':
        return this.#recall(this.#recalled + 1);
      case 'down':
        return this.#recall(this.#recalled - 1);
      default:
    }
  }
}
