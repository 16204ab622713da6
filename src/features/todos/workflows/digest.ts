import { type Db, defineWorkflow, Refusal, shorten, type Workflow } from '../../../index.ts';
import { callTodos } from '../call.ts';
import { drawDigest } from '../screens/digest.ts';
import { describeDigest } from '../views/describe.ts';
import { localized, messages } from '../wording/index.ts';

type Input = { list: string | null } & (
  | { action: 'scheduled' | 'now' | 'on' | 'off' | 'show' }
  | { action: 'pause'; until: string }
  | { action: 'set'; time: string | null; words: string }
);

export const digest = (db: Db): Workflow =>
  defineWorkflow<Input>({
    name: 'todo.digest',
    version: 1,
    title: localized((t) => t.title.digest),
    risk: 'write',
    tools: ['todos.list', 'todos.settings', 'todos.configure'],
    start: 'digest',
    retry: { attempts: 5 },
    async run(task, input) {
      const t = messages(task.language);
      const { list } = input;
      if (input.action === 'scheduled' || input.action === 'now') {
        const { timer } = task.origin;
        const { result, empty } = await drawDigest(db, task, { list, lateSince: timer?.late ? timer.dueAt : null });
        return empty && input.action === 'scheduled' ? null : result;
      }
      if (input.action === 'show') return describeDigest(task, await callTodos(task, 'settings', { list }), list);

      const time = input.action === 'set' ? input.time : undefined;
      if (input.action === 'set' && !time) throw new Refusal(t.problem.badDigestTime(shorten(input.words, 100)));
      const enabled = input.action !== 'off';
      if (list && enabled && !(await task.chat.canPost(list))) throw new Refusal(t.problem.inviteMe(`<#${list}>`));
      const changes = {
        enabled,
        time: time ?? undefined,
        pausedUntil: input.action === 'pause' ? input.until : null,
      };
      const saved = await callTodos(task, 'configure', { list, digest: changes }, { label: t.title.settings });
      return describeDigest(task, saved, list);
    },
  });
