import base from '../../playwright.config';

const { args = [], ...launchOptions } = base.use?.launchOptions ?? {};

export default {
  ...base,
  testDir: '.',
  outputDir: '../../.cache/record',
  use: {
    ...base.use,
    viewport: { width: 1200, height: 840 },
    deviceScaleFactor: 1.5,
    // Chromium's screencast ignores the emulated scale.
    launchOptions: { ...launchOptions, args: [...args, '--force-device-scale-factor=1.5'] },
    // A spinner or a fade makes every frame differ, which is what a GIF pays for.
    reducedMotion: 'reduce',
  },
};
