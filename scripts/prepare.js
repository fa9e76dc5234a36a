// npm runs this before it packs the project, and when it installs it from a git URL. Both need it built.
import { buildIfStale } from './build-if-stale.js';

// It also runs after an install in a checkout, where `npm start` and `npm test` build when they need to.
const installingCheckout =
  ['ci', 'install'].includes(process.env.npm_command) && process.env.INIT_CWD === process.cwd();
if (!installingCheckout) await buildIfStale();
