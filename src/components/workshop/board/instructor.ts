import type * as z from 'zod';
import { counted } from '../../../../common/words';
import { Board, Done, MAX_LINE, type BoardSeat } from '../../../../common/live-class';
import type { Heading } from '../../../workshop/course/course';
import { BUILT_IN, type Course } from '../../../workshop/course/library';
import { clipped } from '../../../workshop/live/membership';
import { classAt } from '../../../workshop/live/request';
import { toast } from '../../kit/toast.svelte';
import { boardToken } from '../../shell/room-tokens';
import { siteCourse } from '../site-course';

export function askBoard<Answer>(path: string, body: object, schema: z.ZodType<Answer>): Promise<Answer> {
  return classAt(document.baseURI)(path, boardToken.value, body, schema);
}

export async function invite(course: Course, { folder, number, title }: Heading): Promise<void> {
  const invitation = { course: course.id, lesson: folder, title: clipped(`${number}. ${title}`, MAX_LINE) };
  await askBoard('board/invite', invitation, Done);
  const { learners } = await askBoard('board', {}, Board);
  const invited = `Invited ${counted(learners.length, 'learner')} to “${title}”.`;
  if (BUILT_IN.includes(course.id) || course.id === (await siteCourse().catch(() => {}))) toast(invited);
  else
    toast(`${invited} Only those who have this course can open it. To hand it out, serve with --course.`, {
      tone: 'warn',
    });
}

export function lowerHand({ id, status }: BoardSeat): Promise<unknown> {
  return askBoard('board/helped', { learner: id, help: status.help?.id ?? '' }, Done);
}
