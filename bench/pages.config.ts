import { pagesConfig } from '../build/test-pages.config.ts';

export default pagesConfig('bench/pages', '.cache/bench');
