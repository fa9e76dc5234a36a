// Installs what is missing, builds what is out of date, and serves the app. Arguments go to `tabwright serve`.
import { buildIfStale } from './build-if-stale.js';
import { installPackages } from './setup.js';

await installPackages();
await buildIfStale();
process.argv.splice(2, 0, 'serve');
await import('../bin/tabwright.js');
