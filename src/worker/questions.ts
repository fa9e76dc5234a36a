import * as z from 'zod';
import { randomId } from '../../common/id';
import type { ApprovalQuestion, PlanQuestion, User } from '../harness/question';
import { untilAborted } from '../model/waiting';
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

  async #ask<Answer>(
    asked: ApprovalQuestion | PlanQuestion,
    schema: z.ZodType<Answer>,
    signal: AbortSignal,
  ): Promise<Answer> {
    signal.throwIfAborted();
    const question = { ...asked, id: randomId() };
    const answered = new Promise<Answer>((resolve) =>
      this.#open.set(question.id, { question, answer: (answer) => resolve(schema.parse(answer)) }),
    );
    if (this.#open.size === 1) this.#showOldest();
    return untilAborted(answered, signal).finally(() => {
      this.#open.delete(question.id);
      this.#showOldest();
    });
  }

  #showOldest(): void {
    this.#show(this.#open.values().next().value?.question);
  }
}
