import { browserStorage } from '../../../../common/web-storage';
import { messageOf } from '../../../../common/errors';
import { Done, type News } from '../../../../common/live-class';
import type { Membership } from '../../../workshop/live/membership';
import { classAt, ClassError } from '../../../workshop/live/request';
import { Student } from '../../../workshop/live/student';
import { allProgress, nameLearner } from '../../../workshop/progress';
import { toast } from '../../kit/toast.svelte';
import { roomToken } from '../../shell/room-tokens';
import { repeat } from './repeat';

const KEY = 'tabwright.class';
const SYNC_MS = 2000;

/** This tab's view of the class whose link this browser has opened. */
class Attendance {
  membership: Membership | undefined = $state.raw();
  news: News | undefined = $state.raw();
  /** Whether there is a class to join. It is unknown until the server has answered. */
  offered = $state(false);
  /** Why the class is not hearing from us. */
  trouble: ClassError | undefined = $state.raw();

  readonly #post = classAt(document.baseURI);
  readonly #loop = repeat(() => this.#sync(), SYNC_MS);
  readonly #student = new Student({
    post: this.#post,
    load: () => browserStorage.get(KEY),
    save: (membership) => {
      browserStorage.set(KEY, membership);
      this.#reread();
    },
    progress: allProgress,
  });

  constructor() {
    this.#reread();
    addEventListener('storage', ({ key }) => key === KEY && this.#reread());
  }

  async join(name: string, handsIn: boolean): Promise<void> {
    await this.#student.join(roomToken.value, { ...nameLearner(name), handsIn });
    this.trouble = undefined;
    this.#loop.now();
  }

  /** Does something as the learner, and tells the class without waiting for the next turn. */
  act(action: (student: Student) => void): void {
    action(this.#student);
    this.#loop.now();
  }

  #reread(): void {
    this.membership = this.#student.membership;
  }

  async #sync(): Promise<void> {
    const before = this.membership;
    try {
      this.news = await this.#student.sync();
      if (!this.news && !this.offered) await this.#post('room', roomToken.value, {}, Done);
      // Someone who is put out needs asking again, as the class may be a new one.
      [this.offered, this.trouble] = [!this.news, undefined];
      if (before?.help && before.help.id === this.news?.helped)
        toast('The instructor has lowered your hand, and no longer sees that code.');
    } catch (error) {
      this.trouble = error instanceof ClassError ? error : new ClassError(messageOf(error));
      if (this.membership) return;
      this.news = undefined;
      if (before) toast(`${this.trouble.message} Your work is still here.`, { tone: 'warn' });
      // The link only lends a model, or is for a class that is over.
      else if (this.trouble.status === 404 || this.trouble.status === 401) this.#loop.stop();
    }
  }
}

export const attendance = new Attendance();
