import { type Chat, type Db, defineHook, type Hook, when } from '../../index.ts';
import { titleOf } from './describe.ts';
import { findSchedule, followZone, stopSchedule } from './store.ts';
import { messages } from './wording.ts';

/** A request's channel is taken as proof that the person is in it, so each run has to earn that again. */
export function scheduledRun(db: Db, chat: Chat): Hook {
  return defineHook({
    name: 'scheduled-run',
    tier: 'business',
    on: 'beforeTask',
    when: (_event, { origin }) => origin?.timer?.schedule !== undefined,
    async run(_event, context) {
      const { origin, person, language } = context;
      const tick = origin?.timer;
      const schedule = tick?.schedule && (await findSchedule(db, person.workspace, tick.schedule));
      if (!schedule) return undefined;
      const t = messages(language).schedules;
      const { id, number, channel } = schedule;
      if (channel && !(await chat.isMember(person.id, channel))) {
        await stopSchedule(db, id, 'paused');
        return { refuse: t.leftChannel(number, `<#${channel}>`) };
      }
      const late = tick.late ? ` ${t.ranLate(when(context, tick.dueAt))}` : '';
      return { note: t.ranAs(number, titleOf(schedule)) + late };
    },
  });
}

/** These two workflows run whenever a person's zone may have changed, in Slack or in Errand's settings. */
export function schedulesFollowZone(db: Db): Hook {
  return defineHook({
    name: 'schedules-follow-zone',
    tier: 'business',
    on: 'afterTask',
    only: ['todo.rezone', 'todo.settings'],
    run: (_event, { person }) => followZone(db, person).then(() => undefined),
  });
}
