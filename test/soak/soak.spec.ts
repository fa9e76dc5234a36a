import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { App, expect, test } from '../support/app';
import { Random } from '../support/random';
import { downloadedFiles, storedEntries } from '../support/stored';
import { ENDPOINT_FAULTS, FaultyModel } from './model';
import { commandsRepeated, entriesLost, malformedRequests } from './oracles';
import { BROWSER_FAULTS, Tab, type BrowserFault } from './tab';
import { Witness } from './witness';

const SEED = wholeNumber('SEED', 1);
const STEPS = wholeNumber('STEPS', 2000);
/** Small, so that the conversation is compacted again and again. */
const CONTEXT_WINDOW = 8000;
const STEPS_BETWEEN_FAULTS = 10;
const MAX_STANDSTILL_MS = 120_000;

/** A killed sandbox takes five seconds to notice, and so comes less often than the rest. */
const DECK = [...ENDPOINT_FAULTS, ...BROWSER_FAULTS].flatMap((fault) =>
  fault === 'killed sandbox' ? [fault] : [fault, fault, fault],
);

function wholeNumber(name: string, usual: number): number {
  const given = process.env[name] ?? `${usual}`;
  if (!/^\d+$/.test(given)) throw new Error(`${name} must be a whole number, not "${given}".`);
  return Number(given);
}

test(`${STEPS} steps with faults, seed ${SEED}`, async ({ app, connect, page, context }) => {
  const random = new Random(SEED);
  const struck = Object.fromEntries([...ENDPOINT_FAULTS, ...BROWSER_FAULTS, 'full quota'].map((f) => [f, 0]));
  const model = new FaultyModel(new Random(SEED + 1), (fault) => struck[fault]++);
  const endpoint = await connect((request) => model.answer(request), { contextWindow: CONTEXT_WINDOW });
  const witness = new Witness();
  await witness.watch(context);
  const tab = await Tab.of(page);
  const everStored = new Set<string>();

  // The quota is always tight, from before the database opens, as the browser remembers how much room there was.
  const quota = new Random(SEED + 2);
  const makeRoom = () => tab.leaveRoom(STEPS * (50 + quota.below(250)) + 300_000);
  await page.goto('./headless.html');
  await makeRoom();
  await app.openProject({ 'ran.txt': '0\n' });
  await app.setMode('auto');

  async function strike(fault: BrowserFault): Promise<void> {
    const [inCommand, delay] = [random.oneIn(2), random.below(60)];
    if (inCommand)
      await Promise.race([new Promise<void>((heard) => (witness.onCommand = heard)), sleep(1000)]);
    await sleep(delay);
    if (await tab.strike(fault)) struck[fault]++;
    model.forgetFailure();
    for (const entry of await storedEntries(tab.page)) everStored.add(JSON.stringify(entry));
  }

  let tasks = 0;
  let lastNeed: string | undefined;
  /** Does what the page asks of its user. Says whether the run has ended for good. */
  async function attend(): Promise<boolean> {
    const need = await tab.need();
    if (need === 'room') {
      if (lastNeed !== 'room') struck['full quota']++;
      model.forgetFailure();
      await makeRoom();
      await tab.press(/^Try again$/);
    }
    if (need === 'reload') await tab.page.reload();
    if (need === 'continue') await tab.press(/^(Continue|Retry)$/);
    if (need === 'task' && !model.finishing) await new App(tab.page).send(`Do task-${++tasks}.`);
    lastNeed = need;
    return need === 'task' && model.finishing;
  }

  const started = Date.now();
  const faults = random.deal(DECK);
  let nextFault = STEPS_BETWEEN_FAULTS;
  let last = { steps: 0, time: started };
  while (!(await attend())) {
    const steps = model.taken.size;
    if (Math.floor(steps / 100) > Math.floor(last.steps / 100)) console.log(`Step ${steps}`);
    if (steps > last.steps) last = { steps, time: Date.now() };
    if (Date.now() - last.time > MAX_STANDSTILL_MS) {
      console.log(`The run stands still at step ${steps}:\n${await tab.page.locator('body').innerText()}`);
      break;
    }
    if (steps >= STEPS && !model.finishing) {
      model.finishing = true;
      await tab.leaveRoom();
    }
    if (steps < nextFault || model.finishing || model.fault) {
      await sleep(25);
      continue;
    }
    nextFault += 1 + random.below(2 * STEPS_BETWEEN_FAULTS - 1);
    const fault = faults.next().value;
    if (ENDPOINT_FAULTS.includes(fault)) model.fault = fault;
    else await strike(fault);
  }

  const entries = await storedEntries(tab.page);
  const requests = endpoint.requests.map(({ raw }) => raw);
  const evidence = { witness, requests, everStored, entries, files: await downloadedFiles(tab.page) };
  const found = {
    'entries lost': entriesLost(evidence),
    'commands repeated': commandsRepeated(evidence),
    'malformed requests': malformedRequests(evidence),
  };
  writeFileSync(test.info().outputPath('evidence.json'), JSON.stringify({ found, entries, requests }));
  const count = (wanted) => entries.filter(wanted).length;
  const covered = {
    steps: count(({ type, purpose }) => type === 'assistant' && purpose === 'step'),
    entries: entries.length,
    requests: requests.length,
    compactions: count(({ type }) => type === 'compaction'),
    'commands heard': witness.runs.size,
    'calls interrupted': count(({ status }) => status === 'interrupted'),
    'marks seen on screen': witness.shown.size,
    seconds: Math.round((Date.now() - started) / 1000),
  };
  print('Covered', covered);
  print('Faults that struck', struck);
  print('Found', Object.fromEntries(Object.entries(found).map(([name, list]) => [name, list.length])));

  for (const [name, list] of Object.entries(found)) expect.soft(list.slice(0, 10), name).toEqual([]);
  expect.soft(tab.errors, 'uncaught errors in the page').toEqual([]);
  expect.soft(covered.steps, 'steps').toBeGreaterThanOrEqual(STEPS);
  const never = Object.entries({ ...covered, ...struck }).flatMap(([name, times]) => (times ? [] : [name]));
  expect(never, 'never happened, so nothing is known of it: raise STEPS').toEqual([]);
});

function print(title: string, figures: Record<string, number>): void {
  const rows = Object.entries(figures).map(
    ([name, figure]) => `  ${name.padEnd(22)}${`${figure}`.padStart(6)}`,
  );
  console.log([title, ...rows].join('\n'));
}
