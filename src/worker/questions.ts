import * as z from 'zod';
import { randomId } from '../../common/id';
import type { ApprovalQuestion, PlanQuestion, User } from '../harness/question';
import type { Question } from './session';

const ApprovalAnswer = z.object({
  answer: z.enum(['once', 'session', 'deny']),
  words: z.string().optional(),
});
const PlanAnswer = z.object({ steps: z.array(z.string()) });

/** The questions that wait for the user. They are shown one at a time, oldest first. */
export class Questions {
  readonly #open = new Map<string, { question: Question; answer(answer: unknown): void }>();
  readonly #show: (question: Question | undefined) => void;

  constructor(show: (question: Question | undefined) => void) {
    this.#show = show;
  }

  readonly user: User = {
    approve: (question, signal) => this.#ask(question, ApprovalAnswer, signal),
    reviewPlan: (question, signal) => this.#ask(question, PlanAnswer, signal),
  };

  /** An answer to a question that has been withdrawn is dropped: it must never settle the next one. */
  answer(id: string, answer: unknown): void {
    this.#open.get(id)?.answer(answer);
  }

  #ask<Answer>(
    asked: ApprovalQuestion | PlanQuestion,
    schema: z.ZodType<Answer>,
    signal: AbortSignal,
  ): Promise<Answer> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const question = { ...asked, id: randomId() };
      const close = (): void => {
        signal.removeEventListener('abort', withdraw);
        this.#open.delete(question.id);
        this.#showOldest();
      };
      const withdraw = (): void => {
        close();
        reject(signal.reason);
      };
      signal.addEventListener('abort', withdraw);
      this.#open.set(question.id, {
        question,
        answer(answer) {
          resolve(schema.parse(answer));
          close();
        },
      });
      if (this.#open.size === 1) this.#showOldest();
    });
  }

  #showOldest(): void {
    this.#show(this.#open.values().next().value?.question);
  }
}
