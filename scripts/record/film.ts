import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';

const FRAMES_PER_SECOND = 20;

interface Frame {
  png: string;
  seconds: number;
}

/** Keeps each frame that Chromium paints. The function it returns stops, and writes them as a GIF in real time. */
export async function startFilming(page: Page, scratch: string): Promise<(gif: string) => Promise<void>> {
  if (spawnSync('ffmpeg', ['-version']).error) {
    throw new Error('The recording needs ffmpeg on PATH. Install it, for example with `apt install ffmpeg`.');
  }
  const frames: Frame[] = [];
  const devtools = await page.context().newCDPSession(page);
  devtools.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
    frames.push({ png: data, seconds: metadata.timestamp ?? Date.now() / 1000 });
    // The last frame can arrive as the page closes.
    devtools.send('Page.screencastFrameAck', { sessionId }).catch(() => {});
  });
  await devtools.send('Page.startScreencast', { format: 'png' });

  return async (gif) => {
    await devtools.send('Page.stopScreencast');
    encode(writePlaylist(frames, Date.now() / 1000, scratch), gif);
  };
}

function writePlaylist(frames: Frame[], end: number, folder: string): string {
  mkdirSync(folder, { recursive: true });
  const ordered = frames.toSorted((a, b) => a.seconds - b.seconds);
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
