import { z } from 'zod';
import { type Db, defineWorkflow, type Part, Refusal, type Workflow } from '../../index.ts';
import { findPersonalData } from '../../lib/text/personal-data.ts';
import { findSecrets } from '../../lib/text/secrets.ts';
import { aboutFact, forgetButton } from './describe.ts';
import { tellsSecret } from './language.ts';
import { channelOf, factKey, factsOf, MAX_FACT_LENGTH, MAX_FACTS, saveFact } from './store.ts';
import { localized, messages } from './wording.ts';

const input = z.object({ fact: z.string(), shared: z.boolean().default(false) });

function isSecret(fact: string): boolean {
  return tellsSecret(fact) || findSecrets(fact).length > 0 || findPersonalData(fact, ['card']).length > 0;
}

export function remember(db: Db): Workflow {
  return defineWorkflow<z.output<typeof input>>({
    name: 'memory.remember',
    version: 1,
    title: localized((t) => t.memory.title.remember),
    risk: 'write',
    input,
    start: 'save',
    label: localized((t) => t.button.save),
    retry: { attempts: 3 },
    async run(task, { fact: text, shared }) {
      const t = messages(task.language).memory;
      const owner = shared ? channelOf(task) : task.person.id;
      if (!owner) throw new Refusal(t.needsChannel);
      if (!/[\p{L}\p{N}]/u.test(text)) throw new Refusal(t.nothingSaid);
      if ([...text].length > MAX_FACT_LENGTH) throw new Refusal(t.tooLong(MAX_FACT_LENGTH));
      if (isSecret(text)) throw new Refusal(t.secret);
      const kept = (await factsOf(db, task)).filter((fact) => fact.owner === owner);
      const isNew = !kept.some((fact) => factKey(fact.text) === factKey(text));
      if (kept.length >= MAX_FACTS && isNew) throw new Refusal(t.full(MAX_FACTS));

      const { workspace, id: author } = task.person;
      const saved = await saveFact(db, workspace, { text, owner, author, statedAt: task.now });
      const summary = t.remembered(saved.text);
      const parts: Part[] = [
        { kind: 'text', text: summary },
        { kind: 'note', text: shared ? t.keptShared : t.keptPrivate },
        { kind: 'buttons', buttons: [forgetButton(task, saved)] },
      ];
      return { view: { summary, parts }, about: aboutFact(saved, { isNew, shared }), shared };
    },
  });
}
