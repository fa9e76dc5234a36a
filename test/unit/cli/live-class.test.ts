import fs from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { MAX_LEARNERS } from '../../../common/live-class';
import { classPath, openClassFile } from '../../../src/cli/room/class-file';
import { isFromThisMachine } from '../../../src/cli/room/class-routes';
import { Classroom } from '../../../src/cli/room/classroom';
import { serveCourse } from '../../../src/cli/room/own-course';
import { openRoom } from '../../../src/cli/room/room';
import { serveFolder } from '../../../src/cli/static-server';
import { classCsv, classRows } from '../../../src/workshop/class-table';
import { distinctNames, lessonGroups } from '../../../src/workshop/live/board';
import { outcomeOf, SimulatedLearner } from '../../support/classroom';
import { SAMPLE_COURSE } from '../../support/courses';

const ONE = { course: 'c', lesson: 'one' };
const TWO = { course: 'c', lesson: 'two' };
const CHECKS = ['First', 'Second'];
const QUESTION = { ...ONE, question: 'Which?', options: ['This', 'That'] };
const MINUTE = 60_000;

let folder;
beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), 'tabwright-'));
  vi.stubEnv('XDG_STATE_HOME', folder);
  vi.useFakeTimers({ toFake: ['Date'] });
});
afterEach(() => {
  vi.useRealTimers();
  fs.rmSync(folder, { recursive: true });
});

async function startClass(more = {}) {
  const warnings = [];
  let room;
  const restart = async (afresh = false) => {
    const live = { afresh, addresses: () => ['http://room.test/'] };
    return (room = await openRoom({ port: 1, live, warn: (text) => warnings.push(text), ...more }));
  };
  const { token, classState } = await restart();
  const server = await serveFolder({ root: 'public', port: 0, intercept: (...both) => room.routes(...both) });
  onTestFinished(server.close);

  /** Not `fetch`, which would not send a Host of our choosing. */
  const send = (path, bearer, body = {}, headers = {}) =>
    new Promise((resolve, reject) => {
      const options = {
        method: 'POST',
        headers: { authorization: `Bearer ${bearer}`, ...headers },
        agent: false,
      };
      request(`${server.url}class/${path}`, options, async (response) =>
        resolve({ status: response.statusCode, json: JSON.parse((await response.toArray()).join('')) }),
      )
        .on('error', reject)
        .end(typeof body === 'string' ? body : JSON.stringify(body));
    });
  const board = async (path = '', body = {}) =>
    (await send(`board${path}`, classState.boardToken, body)).json;
  const learner = (name, handsIn) => new SimulatedLearner(server.url, name).join(token, handsIn);
  return {
    url: server.url,
    token,
    boardToken: classState.boardToken,
    send,
    board,
    learner,
    restart,
    warnings,
  };
}

test('only the board’s token opens the board, and it is in nothing that a learner is given', async () => {
  const { send, board, learner, token, boardToken } = await startClass();
  const [ada, bob] = [await learner('Ada'), await learner('Bob')];
  const own = ada.student.membership.token;
  expect(new Set([own, bob.student.membership.token, token, boardToken]).size).toBe(4);

  for (const path of ['', '/invite', '/poll', '/hide-poll', '/helped', '/remove'])
    for (const wrong of [own, token, '']) expect((await send(`board${path}`, wrong)).status).toBe(401);
  expect((await send('sync', token)).status).toBe(401);
  expect((await send('join', own, { name: 'Eve', learnerId: 'e', nonce: 'n'.repeat(20) })).status).toBe(401);
  expect((await board()).links).toEqual([`http://room.test/#/?room=${token}`]);
  expect(Object.keys(await ada.student.sync())).toEqual(['version']);
});

test('the board refuses its own token from another name, another site, a tunnel or another machine', async () => {
  const { send, boardToken, url } = await startClass();
  const status = async (headers) => (await send('board', boardToken, {}, headers)).status;
  expect(await status({ origin: new URL(url).origin })).toBe(200);
  for (const headers of [
    { host: 'room.test' },
    { host: 'localhost.room.test', origin: 'http://localhost.room.test' },
    { origin: 'http://localhost:1' },
    { origin: 'null' },
    { 'x-forwarded-for': '192.0.2.7' },
  ])
    expect(await status(headers), JSON.stringify(headers)).toBe(403);

  const from = (remoteAddress) =>
    isFromThisMachine({ socket: { remoteAddress }, headers: { host: 'localhost' } });
  expect(['127.0.0.1', '::1', '::ffff:127.0.0.1'].map(from)).toEqual([true, true, true]);
  expect(['192.0.2.7', '::ffff:192.0.2.7', '::12', undefined].filter(from)).toEqual([]);
});

test('code reaches the server only while a hand is up, or when it is handed in', async () => {
  const { board, learner } = await startClass();
  const ada = await learner('Ada');
  const isOnServer = async (text) => {
    await ada.student.sync();
    const places = [
      JSON.stringify(await board('', { withHandedIn: true })),
      fs.readFileSync(classPath(1), 'utf8'),
    ];
    return places.map((place) => place.includes(text)).join();
  };
  ada.check(TWO, 'passing code', outcomeOf(CHECKS));
  ada.check(ONE, 'failing code', outcomeOf(CHECKS, ['First']));
  expect(await isOnServer('ing code')).toBe('false,false');

  ada.student.askForHelp(ONE, 'Why?');
  expect([await isOnServer('failing code'), await isOnServer('passing code')]).toEqual([
    'true,true',
    'false,false',
  ]);
  const [{ id, status }] = (await board()).learners;
  await board('/helped', { learner: id, help: status.help.id });
  // She types on before she has heard.
  ada.check(ONE, 'failing code again', outcomeOf(CHECKS, ['First']));
  expect(await isOnServer('failing code')).toBe('false,false');
  expect(ada.student.membership.help).toBeUndefined();

  ada.student.askForHelp(ONE, '');
  ada.check(ONE, 'mended code', outcomeOf(CHECKS));
  expect(await isOnServer('mended code')).toBe('false,false');
  ada.student.change({ handsIn: true });
  expect(await isOnServer('passing code')).toBe('true,true');

  ada.network = () => 'request lost';
  ada.student.leave();
  await expect(ada.student.sync()).rejects.toThrow();
  ada.network = () => 'fine';
  expect(await isOnServer('Ada')).toBe('false,false');
});

test('the board says who has failed which check for how long, through a typo, an outage and a wrong clock', async () => {
  const { board, learner, send } = await startClass();
  const [ada, bob, cy] = [await learner('Ada'), await learner('ada'), await learner('Cy')];
  for (const { student } of [ada, bob]) student.arriveAt(ONE);
  ada.check(ONE, 'a', outcomeOf(CHECKS, ['First']));
  vi.advanceTimersByTime(3 * MINUTE);
  ada.check(ONE, 'b(', { checks: [], problems: [{ message: 'SyntaxError' }] });
  ada.check(ONE, 'b', outcomeOf(CHECKS, ['First']));
  vi.advanceTimersByTime(MINUTE);
  ada.check(ONE, 'c', outcomeOf(CHECKS, CHECKS));
  bob.check(ONE, 'd', outcomeOf(CHECKS));
  await bob.student.sync();
  vi.advanceTimersByTime(2 * MINUTE);
  await ada.student.sync();
  const checked = { total: 2, passing: 1, tries: 1, failing: [{ name: 'Second', since: 0 }] };
  const status = {
    at: { ...ONE, since: 0 },
    lessons: [{ ...ONE, passed: false, hints: 0, sawSolution: false, checked }],
  };
  await send('sync', cy.student.membership.token, { update: { version: 'v', now: MINUTE, status } });

  const { learners, now } = await board();
  const [{ here, passed, failing }] = lessonGroups(distinctNames(learners));
  expect(here.map(({ name, connected }) => [name, connected])).toEqual([
    ['Ada', true],
    ['Cy', true],
    ['ada (2)', false],
  ]);
  expect(passed).toMatchObject([{ name: 'ada (2)' }]);
  expect(failing).toEqual([
    { name: 'Second', learners: 2, since: now - 2 * MINUTE },
    { name: 'First', learners: 1, since: now - 6 * MINUTE },
  ]);
});

test('a poll counts each learner once, without names, until the run shows the answer', async () => {
  const { board, learner, restart } = await startClass();
  const [ada, bob] = [await learner('Ada'), await learner('Bob')];
  const vote = async ({ student }, option) => {
    student.change({ vote: { poll: (await student.sync()).poll.id, option } });
    return (await student.sync()).voted;
  };
  await board('/poll', QUESTION);
  expect([await vote(ada, 0), await vote(ada, 1), await vote(bob, 5)]).toEqual([0, 1, undefined]);
  await board('/hide-poll');
  expect((await ada.student.sync()).poll).toBeUndefined();
  await restart();
  expect(await board('/poll', QUESTION)).toEqual({ counts: [0, 1], connected: 2 });
  const { learners, poll } = JSON.parse(fs.readFileSync(classPath(1), 'utf8'));
  expect(JSON.stringify(learners)).not.toContain(Object.keys(poll.votes)[0]);

  await board('/poll', { ...QUESTION, answer: 0 });
  expect([await vote(ada, 0), await vote(bob, 0)]).toEqual([1, undefined]);
  expect((await board('/poll', QUESTION)).counts).toEqual([0, 0]);
  vi.advanceTimersByTime(2 * MINUTE);
  expect((await ada.student.sync()).poll).toBeUndefined();
});

test('a class is kept in a file that only its owner can read, and an old or damaged one is set aside', async () => {
  const { learner, restart, board, token, warnings } = await startClass();
  const ada = await learner('Ada');
  const modes = () => [classPath(1), dirname(classPath(1))].map((path) => fs.statSync(path).mode & 0o777);
  expect(modes()).toEqual([0o600, 0o700]);
  fs.chmodSync(classPath(1), 0o644);
  expect((await restart()).token).toBe(token);
  expect(modes()).toEqual([0o600, 0o700]);
  await ada.student.sync();
  expect((await board()).learners).toMatchObject([{ name: 'Ada' }]);

  expect((await restart(true)).token).not.toBe(token);
  await expect(ada.student.sync()).rejects.toThrow('no longer in this class');
  expect(ada.student.membership).toBeUndefined();
  fs.writeFileSync(classPath(1), '{"format":1,"lear');
  vi.advanceTimersByTime(1000);
  await restart();
  const aside = warnings.map((text) => fs.readFileSync(/now in (.*)\.$/.exec(text)[1], 'utf8'));
  expect(aside).toEqual([expect.stringContaining('Ada'), '{"format":1,"lear']);
});

test('a class that cannot be written goes on, and says so once', async () => {
  const warn = vi.fn();
  fs.writeFileSync(join(folder, 'tabwright'), 'not a folder');
  const { save } = await openClassFile(classPath(1), { afresh: false, warn });
  await save();
  await save();
  expect(warn.mock.calls).toEqual([[expect.stringContaining('would not survive a restart')]]);
});

test('names, sizes, rates and seats are bounded', async () => {
  const { send, learner, token, board } = await startClass();
  const joining = (name) => ({ name, learnerId: 'a', nonce: 'n'.repeat(20) });
  for (const name of ['', ' \u200b ', 'x'.repeat(61), 7])
    expect((await send('join', token, joining(name))).status).toBe(400);
  const ada = await learner('Ada', true);
  const own = ada.student.membership.token;
  expect((await send('sync', own, '{"update":')).status).toBe(400);
  expect((await send('sync', own, '', { 'content-length': 2 ** 20 })).status).toBe(413);

  // However much she has written, her own browser stays within the bounds.
  for (let count = 0; count < 30; count++)
    ada.check({ ...ONE, lesson: `${count}` }, '語'.repeat(19_000), outcomeOf(CHECKS));
  const many = Array.from({ length: 50 }, (_, count) => `${count}`.padEnd(500, 'x'));
  ada.check(ONE, '語'.repeat(200_000), outcomeOf(many, many));
  ada.student.askForHelp(ONE, '');
  await ada.student.sync();
  expect((await board()).learners[0].status.lessons).toHaveLength(31);

  const flood = async (...request) =>
    (await Promise.all(Array.from({ length: 70 }, () => send(...request)))).filter(
      ({ status }) => status === 429,
    ).length;
  expect([await flood('sync', own), await flood('join', token, joining('Bob'))]).toEqual([70 - 27, 70 - 55]);
  expect((await board()).learners.map(({ name }) => name)).toEqual(['Ada', 'Bob']);
  vi.advanceTimersByTime(1000);
  expect((await send('sync', own)).status).toBe(200);

  const classroom = new Classroom({ state: { learners: [], boardToken: 'b' }, save: async () => {} });
  const tokens = [];
  for (let count = 0; count <= MAX_LEARNERS; count++)
    tokens.push(await classroom.join({ name: 'A', nonce: `${count}` }));
  expect(tokens.indexOf(undefined)).toBe(MAX_LEARNERS);
});

test('the class table takes the room, and tells what it checked from what it was told', async () => {
  const { board, learner } = await startClass();
  const [ada, bob] = [await learner('=Ada', true), await learner('Bob')];
  for (const each of [ada, bob]) {
    each.check(ONE, 'good', outcomeOf(CHECKS));
    each.check(TWO, 'bad', outcomeOf(CHECKS, ['First']));
    await each.student.sync();
  }
  const { learners } = await board('', { withHandedIn: true });
  const older = {
    learner: { id: learners[1].learnerId, name: 'Bob' },
    exported: '2020-01-01T00:00:00Z',
    lessons: [ONE, TWO].map((id) => ({ ...id, code: 'bad', hints: 1 })),
  };
  const lessons = ['one', 'two'].map((folder) => ({ folder, title: folder }));
  const grade = (_, code) => ({ passed: code === 'good', summary: '0 of 2' });
  expect(
    classCsv(classRows([older], { id: 'c', lessons }, grade, learners), lessons)
      .split('\r\n')
      .slice(1),
  ).toEqual([
    `"'=Ada",1,0,0,"passed","failed (1 of 2, reported)"`,
    '"Bob",1,2,0,"passed (reported)","failed (0 of 2)"',
    '',
  ]);
});

test('a course’s folder is served to the room, and nothing else in it or beside it', async () => {
  const course = join(folder, 'course');
  fs.cpSync(SAMPLE_COURSE, course, { recursive: true });
  fs.renameSync(join(course, 'course.md'), join(course, 'Course.MD'));
  for (const path of ['course/marks.md', 'lesson.md']) fs.writeFileSync(join(folder, path), 'Private');
  fs.symlinkSync(folder, join(course, 'link'));
  const { url } = await startClass({ course: await serveCourse(course) });
  const { course: address } = await (await fetch(`${url}config.json`)).json();
  const paths = [
    'course.md',
    '1-read-only/scene.ts',
    'marks.md',
    '..%2Flesson.md',
    'link/lesson.md',
    'none/lesson.md',
  ];
  const answers = await Promise.all(paths.map((path) => fetch(new URL(address + path, url))));
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 404, 404, 404, 404]);
  await expect(serveCourse(folder)).rejects.toThrow('has no course.md');
  await expect(serveCourse(join(folder, 'typo'))).rejects.toThrow('There is no course');
});
