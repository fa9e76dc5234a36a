import base from '../../playwright.config';

export default { ...base, testDir: '.', outputDir: '../../.cache/bench-steps', workers: 1, timeout: 900_000 };
