import { bytesOf } from '../../../common/encodings';
import { randomId } from '../../../common/id';
import { Done, Joined, LessonId, News, sameLesson, type Sync } from '../../../common/live-class';
import { hashOf } from '../../harness/log/blob';
import type { ProgressFile } from '../progress';
import { hasPassed, type AttemptResult } from '../run/outcome';
import { Membership, statusOf, withCheck } from './membership';
import { ClassError, type Post } from './request';

const MAX_DISMISSED = 10;

export interface StudentOptions {
  post: Post;
  load(): unknown;
  save(membership: Membership | null): void;
  progress(): ProgressFile['lessons'];
}

/** A learner's side of a live class. Each action changes only what is stored here, and `sync` tells the class. */
export class Student {
  readonly #options: StudentOptions;
  #nonce = randomId() + randomId();
  /** The version of our status that the server said it has. */
  #known: string | undefined;

  constructor(options: StudentOptions) {
    this.#options = options;
  }

  get membership(): Membership | undefined {
    const stored = this.#stored();
    return stored?.left ? undefined : stored;
  }

  async join(
    roomToken: string,
    { id, name, handsIn }: { id: string; name: string; handsIn: boolean },
  ): Promise<void> {
    // An earlier seat must be given up first, or it would stay on the board.
    if (this.#stored()?.left) await this.sync();
    const joining = { name, learnerId: id, nonce: this.#nonce };
    const { token } = await this.#options.post('join', roomToken, joining, Joined);
    this.#nonce = randomId() + randomId();
    this.#options.save(Membership.parse({ token, name, handsIn }));
  }

  leave(): void {
    this.change({ left: true });
  }

  change(change: Partial<Membership>): void {
    const { membership } = this;
    if (membership) this.#options.save({ ...membership, ...change });
  }

  /** With no lesson, they are somewhere else in the app. */
  arriveAt(lesson: LessonId | undefined): void {
    const at = LessonId.safeParse(lesson).data;
    if (!sameLesson(at, this.membership?.at)) this.change({ at: at && { ...at, since: Date.now() } });
  }

  /** A pass ends a request for help with that lesson. */
  checked(lesson: LessonId, outcome: AttemptResult): void {
    const { membership } = this;
    if (!membership || !LessonId.safeParse(lesson).success) return;
    const solved = hasPassed(outcome) && sameLesson(membership.help, lesson);
    this.change({ checks: withCheck(membership, lesson, outcome), ...(solved && { help: undefined }) });
  }

  askForHelp(lesson: LessonId, note: string): void {
    this.change({ help: { ...lesson, note, id: randomId(), since: Date.now() } });
  }

  dismiss(id: string): void {
    this.change({ dismissed: [...(this.membership?.dismissed ?? []), id].slice(-MAX_DISMISSED) });
  }

  /** Undefined once they are out of the class. It rejects if the class cannot be reached, or has put them out. */
  async sync(): Promise<News | undefined> {
    const stored = this.#stored();
    if (!stored) return undefined;
    try {
      if (!stored.left) return await this.#exchange(stored);
      await this.#options.post('leave', stored.token, {}, Done);
      this.#forget(stored);
    } catch (error) {
      const isOut = error instanceof ClassError && error.status === 401;
      if (isOut) this.#forget(stored);
      if (!isOut || !stored.left) throw error;
    }
    return undefined;
  }

  async #exchange(membership: Membership): Promise<News> {
    const status = statusOf(membership, this.#options.progress());
    const version = hashOf(bytesOf(membership.token + JSON.stringify(status)));
    const update = version === this.#known ? undefined : { version, now: Date.now(), status };
    const sync: Sync = { update, vote: membership.vote };
    const news = await this.#options.post('sync', membership.token, sync, News);
    this.#known = news.version;
    if (news.helped && news.helped === this.membership?.help?.id) this.change({ help: undefined });
    return news;
  }

  #stored(): Membership | undefined {
    return Membership.safeParse(this.#options.load()).data;
  }

  /** Unless another tab has joined anew meanwhile. */
  #forget({ token }: Membership): void {
    if (this.#stored()?.token === token) this.#options.save(null);
  }
}
