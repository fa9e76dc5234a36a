import { accounts } from './accounts';
import { durations } from './durations';
import { invoices } from './invoices';
import { pizza } from './pizza';
import { release } from './release';
import type { Example } from './script-kit';
import { shop } from './shop';
import { shopPython } from './shop-python';
import { tipSplitter } from './tip-splitter';

/** The scripted models that a session can name. Each is written for the project of that name in examples/. */
export const SCRIPTS = new Map<string, Example>(
  Object.entries({
    shop,
    pizza,
    durations,
    invoices,
    'tip-splitter': tipSplitter,
    'shop-python': shopPython,
    release,
    accounts,
  }),
);
