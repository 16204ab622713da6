import { defineFeature, defineWorkflow, type Field, type Part, Refusal, textView } from 'errand-bot';
import { z } from 'zod';

const en = {
  title: 'Stand-up',
  help: '`/errand standup` asks the team for updates, and posts them together. It can be scheduled.',
  notAMember: 'Only a member of the team’s channel can start its stand-up.',
  question: 'What have you done since the last stand-up, and what is next?',
  write: 'Write my update',
  send: 'Send',
  skip: 'Not today',
  noted: 'Thank you. It will be in the summary.',
  late: 'The summary has gone out already, without this update.',
  nobody: 'Nobody sent an update.',
  steps: { ask: 'Ask the team', gather: 'Gather the updates', post: 'Post the summary', tidy: 'Tidy up' },
};

/** "every weekday at 9:30 /errand standup" asks a channel's members for their update, and posts one summary. */
export default defineFeature({
  name: 'standup',
  settings: z.strictObject({ channel: z.string().regex(/^[CG]\w+$/), minutes: z.number().positive().default(30) }),
  wording: { en },
  setUp: ({ settings, store, words }) => ({
    help: (language) => [words(language).help],
    workflows: [
      defineWorkflow({
        name: 'standup',
        version: 1,
        title: (language) => words(language).title,
        command: 'standup',
        risk: 'write',
        async run(task) {
          const t = words(task.language);
          const round = task.id;
          const { channel, closesAt } = await task.step(t.steps.ask, async () => {
            const { channel, minutes } = settings();
            const members = await task.chat.members(channel);
            if (!members.includes(task.person.id)) throw new Refusal(t.notAMember);
            await store.set(`open/${round}`, true);
            for (const member of members) task.start(member, 'standup.ask', { round });
            return { channel, closesAt: task.now.getTime() + minutes * 60_000 };
          });

          const gather = async () => {
            await store.delete(`open/${round}`);
            return store.list<string>(`update/${round}/`);
          };
          const updates = await task.step(t.steps.gather, gather, { at: new Date(closesAt) });

          await task.step(t.steps.post, () => {
            const items = updates.map(({ person, value }): Part => ({ kind: 'text', text: `<@${person}>: ${value}` }));
            const parts: Part[] = items.length > 0 ? items : textView(t.nobody).parts;
            const summary = { summary: t.title, parts: [{ kind: 'heading' as const, text: t.title }, ...parts] };
            return task.delivered(task.postTo(channel, summary));
          });
          await task.step(t.steps.tidy, () => store.clear(`update/${round}/`));
          return null;
        },
      }),

      defineWorkflow<{ round: string }>({
        name: 'standup.ask',
        version: 1,
        title: (language) => words(language).title,
        risk: 'write',
        async run(task, { round }) {
          const t = words(task.language);
          const fields: Field[] = [{ kind: 'text', name: 'update', label: t.question, multiline: true }];
          const form = { title: t.title, submit: t.send, close: t.skip, fields };
          const choices = [{ value: 'write', label: t.write, form }];
          const { values } = await task.ask({ view: textView(t.question), choices });
          // Stored first, so that the summary cannot close the round between the look and the write.
          const key = `update/${round}/${task.person.id}`;
          await store.set(key, values?.update, { person: task.person.id });
          if (await store.get(`open/${round}`)) return t.noted;
          await store.delete(key);
          return t.late;
        },
      }),
    ],
  }),
});
