import { sql } from 'kysely';
import type { Db } from '../../core/database/schema.ts';
import type { Rule, Utterance } from '../../core/features/feature.ts';
import { DAY_MS } from '../../lib/time/wall-clock.ts';
import { chooseDocument } from './language/document-choice.ts';

export function documentsRule(db: Db): Rule {
  return async (utterance) => {
    const { text, files, now, person, addressed, thread } = utterance;
    const uploads = files.map(({ name }) => name);
    const choice = addressed ? chooseDocument(text, uploads, now, person.zone) : null;
    if (!choice) return null;
    const { workflow, sure, review } = choice;
    const input = { text, files };
    if (!review || (sure && (review.names.length > 0 || !thread))) return { workflow, input };

    const { names } = review;
    const offered = await offeredByReport(db, utterance);
    if (names.length === 0 && offered) return { workflow, input: { ...offered, ...input } };
    const known = offered?.runs.map((name) => name.toLowerCase()) ?? [];
    const areRuns = names.length > 0 && names.every((name) => known.includes(name.toLowerCase()));
    return sure || areRuns ? { workflow, input } : null;
  };
}

/** What "Write review" would take, on the report of this thread or else the person's latest here in the past day. */
async function offeredByReport(db: Db, { person, thread, origin, now }: Utterance): Promise<{ runs: string[] } | null> {
  const report = await db
    .selectFrom('tasks')
    .select('checkpoint')
    .where('workspace', '=', person.workspace)
    .where('person', '=', person.id)
    .where('status', '=', 'done')
    .where(sql<boolean>`decision->>'workflow' = 'report'`)
    .where(sql<boolean>`request->'origin'->>'channel' = ${origin.channel}`)
    .where((where) => (thread ? where('thread', '=', thread) : where('createdAt', '>', new Date(+now - DAY_MS))))
    .orderBy('seq', 'desc')
    .limit(1)
    .executeTakeFirst();
  const parts = report?.checkpoint?.result?.view.parts ?? [];
  const actions = parts.flatMap((part) => (part.kind === 'buttons' ? part.buttons.map(({ action }) => action) : []));
  const [input] = actions.flatMap((action) => (action.kind === 'run' && action.name === 'review' ? action.input : []));
  return (input as { runs: string[] } | undefined) ?? null;
}
