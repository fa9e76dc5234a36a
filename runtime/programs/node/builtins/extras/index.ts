/** Small modules that tools need and a first program does not, in one chunk. */
import picomatch from 'picomatch/posix';
import * as http2Constants from 'unenv/node/internal/http2/constants';
import { lacking } from '../../errors.ts';
import type { Program } from '../../program.ts';
import { createDiagnosticsChannel } from './diagnostics-channel.ts';
import { glob } from './glob.ts';
import { MIMEParams, MIMEType } from './mime.ts';
import { createPerfHooks } from './perf-hooks.ts';
import { readline } from './readline.ts';
import { createV8 } from './v8.ts';

/** What modules of the first download take from here when they are called. */
export interface Extras {
  matchesGlob(path: string, pattern: string): boolean;
  glob: typeof glob;
  MIMEType: typeof MIMEType;
  MIMEParams: typeof MIMEParams;
}

/** Servers load this, and read its constants, whether or not they are to use it. */
const http2 = {
  ...lacking(
    'http2',
    `connect createServer createSecureServer Http2ServerRequest Http2ServerResponse getDefaultSettings
      getPackedSettings getUnpackedSettings performServerHandshake`,
  ),
  constants: { ...http2Constants },
  sensitiveHeaders: Symbol('sensitiveHeaders'),
};

export function create(program: Program): object {
  const extras: Extras = {
    glob,
    matchesGlob: (path, pattern) => picomatch(pattern)(path),
    MIMEType,
    MIMEParams,
  };
  return {
    ...{ ...extras, http2, readline },
    diagnosticsChannel: createDiagnosticsChannel(program),
    perfHooks: createPerfHooks(program),
    v8: createV8(program),
  };
}
