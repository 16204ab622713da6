import { z } from 'zod';
import { APPROVE, type Db, defineWorkflow, type Part, Refusal, type Workflow } from '../../index.ts';
import { factRow, forgetButton } from './describe.ts';
import { keywordsOf } from './language.ts';
import { type Asker, deleteFacts, type Fact, factKey, factsOf } from './store.ts';
import { localized, messages } from './wording.ts';

const MAX_SHOWN = 20;
const MAX_CHOICES = 5;

/** A null `about` is all of the person's own. */
const input = z.union([
  z.object({ id: z.string(), undo: z.boolean().optional() }),
  z.object({ about: z.string().nullable() }),
]);

interface States {
  find: z.output<typeof input>;
  confirm: { ids: string[]; rows: ReturnType<typeof factRow>[] };
  delete: { ids: string[] };
}

/** The fact that is quoted whole, or else all that have every word. */
export async function factsAbout(db: Db, asker: Asker, about: string): Promise<Fact[]> {
  const quoted = (await factsOf(db, asker)).filter(({ text }) => factKey(text) === factKey(about));
  return quoted.length > 0 ? quoted : factsOf(db, asker, { search: keywordsOf(about) });
}

async function find(db: Db, asker: Asker, target: States['find']): Promise<Fact[]> {
  if ('id' in target) return (await factsOf(db, asker)).filter(({ id }) => id === target.id);
  return target.about === null ? factsOf(db, { person: asker.person }) : factsAbout(db, asker, target.about);
}

export function forget(db: Db): Workflow {
  return defineWorkflow<States>({
    name: 'memory.forget',
    version: 1,
    title: localized((t) => t.memory.title.forget),
    risk: 'destructive',
    input,
    start: 'find',
    states: {
      find: {
        label: localized((t) => t.step.find),
        repeatable: true,
        async run(task, target) {
          const t = messages(task.language).memory;
          const facts = await find(db, task, target);
          if (facts.length > 0 && 'id' in target && target.undo) return { next: 'delete', data: { ids: [target.id] } };
          if (facts.length > 0) {
            const rows = facts.slice(0, MAX_SHOWN).map((fact) => factRow(task, fact));
            return { next: 'confirm', data: { ids: facts.map(({ id }) => id), rows } };
          }
          if ('id' in target) throw new Refusal(t.gone);
          if (target.about === null) throw new Refusal(t.none);
          const near = await factsOf(db, task, {
            search: keywordsOf(target.about),
            matching: 'any',
            limit: MAX_CHOICES,
          });
          if (near.length === 0) throw new Refusal(t.noMatch(target.about));
          const summary = t.closest(target.about);
          const rows = near.map((fact) => ({ ...factRow(task, fact), buttons: [forgetButton(task, fact)] }));
          return { done: { view: { summary, parts: [{ kind: 'text', text: summary }, ...rows] } } };
        },
      },
      confirm: {
        label: localized((t) => t.step.ask),
        async run(task, { ids, rows }) {
          const { memory: t, button } = messages(task.language);
          const choosing = ids.length > 1 && ids.length <= MAX_CHOICES;
          const summary = t.confirm(ids.length);
          const parts: Part[] = [
            { kind: 'text', text: summary },
            ...rows.map((row, index) => (choosing ? { ...row, title: `${index + 1}. ${row.title}` } : row)),
          ];
          if (ids.length > rows.length) parts.push({ kind: 'note', text: t.more(ids.length - rows.length) });
          const { choice } = await task.approve({
            view: { summary, parts },
            calls: [],
            approve: button.delete,
            reject: button.cancel,
            others: choosing ? ids.map((id, index) => ({ value: id, label: t.only(index + 1) })) : [],
            danger: true,
            private: true,
          });
          return { next: 'delete', data: { ids: choice === APPROVE ? ids : ids.filter((id) => id === choice) } };
        },
      },
      delete: {
        label: localized((t) => t.step.delete),
        retry: { attempts: 3 },
        async run(task, { ids }) {
          await deleteFacts(db, task, ids);
          return { done: messages(task.language).memory.forgotten(ids.length) };
        },
      },
    },
  });
}
