import base from '../../playwright.config';

export default { ...base, testDir: '.', outputDir: '../../.cache/screenshot' };
