export type Channel = 'text' | 'reasoning';

const TAGS = [
  ['<think>', '</think>'],
  ['<thinking>', '</thinking>'],
  ['<thought>', '</thought>'],
  ['[THINK]', '[/THINK]'],
] as const;

// Beyond this, blank output is passed on, so that an endless run of it is noticed.
const MAX_HELD = 100;

type State = { at: 'start' | 'after' | 'answer' } | { at: 'inside'; closer: string };

/** Sorts streamed content into reasoning and answer. Only a tag that opens the reply counts. */
export class ThinkTags {
  private state: State = { at: 'start' };
  /** What may yet turn out to be a tag. */
  private held = '';

  constructor(private readonly emit: (channel: Channel, text: string) => void) {}

  add(piece: string): void {
    const text = this.held + piece;
    this.held = '';
    switch (this.state.at) {
      case 'start':
        return this.open(text);
      case 'inside':
        return this.close(text, this.state.closer);
      case 'after':
        if (text.trim()) this.state = { at: 'answer' };
        return this.emit('text', text.trimStart());
      case 'answer':
        return this.emit('text', text);
    }
  }

  end(): void {
    this.emit(this.state.at === 'inside' ? 'reasoning' : 'text', this.held.trim() && this.held);
    this.held = '';
  }

  private open(text: string): void {
    const start = text.trimStart();
    const tag = TAGS.find(([opener]) => start.startsWith(opener));
    if (tag) {
      this.state = { at: 'inside', closer: tag[1] };
      this.add(start.slice(tag[0].length));
    } else if (text.length < MAX_HELD && TAGS.some(([opener]) => opener.startsWith(start))) {
      this.held = text;
    } else {
      this.state = { at: 'answer' };
      this.emit('text', text);
    }
  }

  private close(text: string, closer: string): void {
    const end = text.indexOf(closer);
    if (end >= 0) {
      this.emit('reasoning', text.slice(0, end));
      this.state = { at: 'after' };
      return this.add(text.slice(end + closer.length));
    }
    const bracket = text.lastIndexOf(closer.charAt(0));
    const keep = bracket >= 0 && closer.startsWith(text.slice(bracket)) ? bracket : text.length;
    this.emit('reasoning', text.slice(0, keep));
    this.held = text.slice(keep);
  }
}

/** Some chat templates write `<think>` themselves, so that the reply holds only its end. */
export function splitUnopened(text: string): { reasoning: string; text: string } {
  const end = /<\/think>[ \t]*\r?\n/.exec(text);
  const before = text.slice(0, end?.index);
  if (!end || before.includes('<think>') || before.split('```').length % 2 === 0)
    return { reasoning: '', text };
  return { reasoning: before.trim(), text: text.slice(end.index + end[0].length).trimStart() };
}
