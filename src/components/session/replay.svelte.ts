import type { Entry } from '../../harness/log/entry';
import type { View } from './view.svelte';

const SPEEDS = [1, 2, 4];
const UNSEEN: Entry['type'][] = ['request', 'config', 'checkpoint', 'forget', 'queued', 'rewind', 'approval'];

/** Long enough to take an entry in. Real waits would make a slow model's run tedious. */
function readingTime(entry: Entry | undefined): number {
  const length = entry?.type === 'user' || entry?.type === 'assistant' ? entry.text.length : 0;
  return Math.min(700 + length * 12, 3000);
}

/** Plays a stored run by moving the view's cursor along it. Nothing runs, and no model is called. */
export class Replay {
  playing = $state(false);
  speed = $state(1);
  readonly #view: View;

  /** Construct it while a component starts: it stops with that component. */
  constructor(view: View) {
    this.#view = view;
    $effect(() => {
      if (!view.past) this.playing = false;
      if (!this.playing) return;
      const timer = setTimeout(() => this.#advance(), readingTime(view.history.at(-1)) / this.speed);
      return () => clearTimeout(timer);
    });
  }

  toggle(): void {
    if (!this.#view.past) this.#advance();
    this.playing = !this.playing;
  }

  step(by: 1 | -1): void {
    this.playing = false;
    this.#view.move(by);
  }

  changeSpeed(): void {
    this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + 1] ?? 1;
  }

  #advance(): void {
    const { branch, history, past } = this.#view;
    const ahead = branch.slice(past ? history.length : 0);
    this.#view.cursor = ahead.find(({ type }) => !UNSEEN.includes(type))?.id;
  }
}
