import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';

const FRAMES_PER_SECOND = 20;
const MAX_WAIT_SECONDS = 1.5;

interface Frame {
  png: string;
  seconds: number;
}

interface Film {
  /** However long `wait` takes, the film spends at most a moment on it, under a label that says so. */
  fastForward(wait: () => Promise<unknown>): Promise<void>;
  /** Stops, and writes a GIF. All the rest is in real time. */
  save(gif: string): Promise<void>;
}

const now = () => Date.now() / 1000;

/** Keeps each frame that Chromium paints. */
export async function startFilming(page: Page, scratch: string): Promise<Film> {
  if (spawnSync('ffmpeg', ['-version']).error) {
    throw new Error('The recording needs ffmpeg on PATH. Install it, for example with `apt install ffmpeg`.');
  }
  const frames: Frame[] = [];
  const devtools = await page.context().newCDPSession(page);
  devtools.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
    frames.push({ png: data, seconds: metadata.timestamp ?? now() });
    // The last frame can arrive as the page closes.
    devtools.send('Page.screencastFrameAck', { sessionId }).catch(() => {});
  });
  await devtools.send('Page.startScreencast', { format: 'png' });

  const waits: { from: number; length: number }[] = [];
  const inFilm = (seconds: number) =>
    waits.reduce((time, { from, length }) => {
      const passed = Math.min(Math.max(seconds - from, 0), length);
      return time - passed * Math.max(0, 1 - MAX_WAIT_SECONDS / length);
    }, seconds);

  return {
    async fastForward(wait) {
      const label = await showLabel(page);
      const from = now();
      await wait();
      waits.push({ from, length: now() - from });
      await label.evaluate((element) => element.remove());
    },
    async save(gif) {
      await devtools.send('Page.stopScreencast');
      const timed = frames.map(({ png, seconds }) => ({ png, seconds: inFilm(seconds) }));
      encode(writePlaylist(timed, inFilm(now()), scratch), gif);
    },
  };
}

/** It appears only once the wait is long enough to be shortened. */
function showLabel(page: Page) {
  return page.evaluateHandle((delay) => {
    const label = Object.assign(document.createElement('div'), { textContent: 'Sped up', hidden: true });
    label.style.cssText = `position: fixed; z-index: 9999; top: 10px; left: 50%; translate: -50%; padding: 3px 12px;
      border-radius: 1rem; background: #1a1b1e; color: white; font-weight: 600`;
    setTimeout(() => (label.hidden = false), delay);
    return document.body.appendChild(label);
  }, MAX_WAIT_SECONDS * 1000);
}

function writePlaylist(frames: Frame[], end: number, folder: string): string {
  mkdirSync(folder, { recursive: true });
  const tick = ({ seconds }: Frame) => Math.floor(seconds * FRAMES_PER_SECOND);
  // Of the frames in one tick of the GIF, the last.
  const ordered = frames
    .toSorted((a, b) => a.seconds - b.seconds)
    .filter((frame, index, all) => !all[index + 1] || tick(all[index + 1]) > tick(frame));
  const lines = ordered.map(({ png, seconds }, index) => {
    writeFileSync(join(folder, `${index}.png`), png, 'base64');
    return `file ${index}.png\nduration ${((ordered[index + 1]?.seconds ?? end) - seconds).toFixed(3)}`;
  });
  const playlist = join(folder, 'frames.txt');
  // ffmpeg honours a duration only when another file follows it.
  writeFileSync(playlist, [...lines, `file ${ordered.length - 1}.png`].join('\n'));
  return playlist;
}

function encode(playlist: string, gif: string): void {
  const palette = `${playlist}.png`;
  const ffmpeg = (...args: string[]) =>
    execFileSync('ffmpeg', ['-v', 'error', '-y', '-f', 'concat', '-i', playlist, ...args]);
  // Two passes, since one would hold every frame in memory until the palette is known.
  ffmpeg('-vf', 'palettegen=stats_mode=diff', palette);
  ffmpeg(
    '-i',
    palette,
    '-lavfi',
    `fps=${FRAMES_PER_SECOND}[v];[v][1]paletteuse=dither=none:diff_mode=rectangle`,
    gif,
  );
}
