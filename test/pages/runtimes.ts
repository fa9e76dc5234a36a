import { bootSandbox } from '../../src/sandbox/boot';
import { CHECKS, runChecks } from '../../src/sandbox/conformance';
import * as kit from '../../src/sandbox/conformance/check';
import { connectSandbox, exposeSandbox } from '../../src/sandbox/remote';

/** Through a port, as the harness worker gets it. */
async function boot(choice, options) {
  const { port1, port2 } = new MessageChannel();
  exposeSandbox(await bootSandbox(choice, options), port1);
  return connectSandbox(port2);
}

Object.assign(window, { boot, CHECKS, runChecks, kit });
