import { createHash, createHmac } from 'node:crypto';
import { randomId } from '../../../common/id';
import {
  MAX_LEARNERS,
  Poll,
  sameLesson,
  type Board,
  type Invitation,
  type Joining,
  type News,
  type Question,
  type Status,
  type Sync,
  type Tally,
} from '../../../common/live-class';
import type { ClassFile, ClassState } from './class-file';

export type Learner = ClassState['learners'][number];

const MINUTE = 60_000;
const AWAY_AFTER_MS = 15_000;
/** A poll leaves the learners' screens by itself if the presenter's tab is closed. A hidden tab wakes once a minute. */
const POLL_SHOWN_FOR_MS = 75_000;
/** After this, the same question is asked anew. */
const POLL_KEPT_FOR_MS = 60 * MINUTE;
/** Long enough for latecomers, and too short to greet the next day's class. */
const INVITED_FOR_MS = 60 * MINUTE;

const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex');

/** Who is in a class, and how they are doing. A change is on disk before it is acknowledged. */
export class Classroom {
  readonly #state: ClassState;
  readonly #save: () => Promise<void>;

  constructor({ state, save }: ClassFile) {
    [this.#state, this.#save] = [state, save];
  }

  learnerWith(token: string): Learner | undefined {
    const hash = hashOf(token);
    return this.#state.learners.find(({ tokenHash }) => tokenHash === hash);
  }

  /** The learner's own token, or undefined if the class is full. */
  async join({ name, learnerId, nonce }: Joining): Promise<string | undefined> {
    const { learners, boardToken } = this.#state;
    // The same for the same nonce, so that trying again after a lost answer takes no second seat.
    const token = createHmac('sha256', boardToken).update(nonce).digest('hex').slice(0, 32);
    const seated = this.learnerWith(token);
    if (seated) seated.name = name;
    else if (learners.length >= MAX_LEARNERS) return undefined;
    else {
      const [lastSeen, tokenHash] = [Date.now(), hashOf(token)];
      learners.push({ id: randomId(), name, learnerId, tokenHash, lastSeen, status: { lessons: [] } });
    }
    await this.#save();
    return token;
  }

  async sync(learner: Learner, token: string, { update, vote }: Sync): Promise<News> {
    const now = (learner.lastSeen = Date.now());
    if (update) {
      learner.version = update.version;
      learner.status = onOurClock(update.status, (time) => Math.max(0, now - Math.max(0, update.now - time)));
      if (learner.status.help?.id === learner.helped) delete learner.status.help;
    }
    const { poll } = this.#state;
    const voter = hashOf(`${poll?.id} ${token}`);
    const counts =
      poll && vote?.poll === poll.id && poll.answer === undefined && vote.option < poll.options.length;
    const isNewVote = counts && poll.votes[voter] !== vote.option && this.#hasBallotFor(voter);
    if (isNewVote) poll.votes[voter] = vote.option;
    if (update || isNewVote) await this.#save();

    const onShow = poll && now - poll.shown < POLL_SHOWN_FOR_MS;
    return {
      version: learner.version,
      helped: learner.helped,
      invitation: this.#invitation(),
      ...(onShow && { poll: Poll.parse(poll), voted: poll.votes[voter] }),
    };
  }

  /** Forgets all about them, and their token. */
  remove(id: string): Promise<void> {
    this.#state.learners = this.#state.learners.filter((learner) => learner.id !== id);
    return this.#save();
  }

  /** Ends a request for help, and with it the sight of that code. */
  async helped(request: { learner: string; help: string }): Promise<void> {
    const learner = this.#state.learners.find(({ id }) => id === request.learner);
    if (learner?.status.help?.id !== request.help) return;
    learner.helped = request.help;
    delete learner.status.help;
    await this.#save();
  }

  invite(invitation: Invitation): Promise<void> {
    this.#state.invitation = { ...invitation, id: randomId(), time: Date.now() };
    return this.#save();
  }

  /** The presenter's page calls it every second, for as long as the question is on screen. */
  async showPoll(question: Question): Promise<Tally> {
    const now = Date.now();
    const last = this.#state.poll;
    const askedAgain = last?.answer !== undefined && question.answer === undefined;
    const goesOn =
      last &&
      sameLesson(last, question) &&
      last.options.length === question.options.length &&
      now - last.shown < POLL_KEPT_FOR_MS &&
      !askedAgain;
    const { id, votes } = goesOn ? last : { id: randomId(), votes: {} };
    this.#state.poll = { ...question, id, votes, shown: now };
    if (!goesOn || last.answer !== question.answer) await this.#save();

    const chosen = Object.values(votes);
    return {
      counts: question.options.map((_, option) => chosen.filter((each) => each === option).length),
      connected: this.#state.learners.filter(isConnected).length,
    };
  }

  /** Its votes are kept, in case the presenter turns back to it. */
  async hidePoll(): Promise<void> {
    const { poll } = this.#state;
    if (poll) poll.shown = Math.min(poll.shown, Date.now() - POLL_SHOWN_FOR_MS);
    await this.#save();
  }

  /** The code that was handed in is large, and only the class table needs it. */
  board({ withHandedIn }: { withHandedIn: boolean }): Omit<Board, 'links'> {
    const learners = this.#state.learners.map((learner) => {
      const { id, name, learnerId, lastSeen, status } = learner;
      const lessons = status.lessons.map((each) => (withHandedIn ? each : { ...each, handedIn: undefined }));
      return {
        id,
        name,
        learnerId,
        lastSeen,
        connected: isConnected(learner),
        status: { ...status, lessons },
      };
    });
    return { now: Date.now(), learners, invitation: this.#invitation() };
  }

  #invitation(): ClassState['invitation'] {
    const { invitation } = this.#state;
    return invitation && Date.now() - invitation.time < INVITED_FOR_MS ? invitation : undefined;
  }

  /** Leaving and joining again gives a new vote, so the votes need a bound of their own. */
  #hasBallotFor(voter: string): boolean {
    const votes = this.#state.poll?.votes ?? {};
    return voter in votes || Object.keys(votes).length < MAX_LEARNERS;
  }
}

function isConnected({ lastSeen }: Learner): boolean {
  return Date.now() - lastSeen < AWAY_AFTER_MS;
}

function onOurClock({ at, lessons, help }: Status, ours: (time: number) => number): Status {
  const moved = <Timed extends { since: number }>(timed: Timed): Timed => ({
    ...timed,
    since: ours(timed.since),
  });
  return {
    at: at && moved(at),
    help: help && moved(help),
    lessons: lessons.map(({ checked, ...lesson }) => ({
      ...lesson,
      checked: checked && { ...checked, failing: checked.failing.map(moved) },
    })),
  };
}
