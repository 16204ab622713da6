import { z } from 'zod';
import type { NewDraft } from '../../../servers/drafts/contract/draft.ts';
import { defineWorkflow } from '../../../src/core/tasks/define-workflow.ts';
import type { Workflow } from '../../../src/core/types/workflow.ts';
import type { SandboxMessage } from '../../../src/dev/sandbox/index.ts';
import { type DraftStates, draftStates } from '../../../src/features/drafts/path.ts';
import { checkConfig } from '../../../src/wiring/config.ts';
import { type Bot, everything, type Shown, type Teammate } from '../../support/bot.ts';
import { last, opensForm, submits } from '../todos/support.ts';

export const REVIEW = `# Review of DIN

## Results

DIN reached a gAUC of 0.6674 [1].

## Risks

Training is slower.

## Next steps

- Run it again
`;

/** A document workflow that answers in the channel: "document", or "document long". */
export function documents(config: object = {}): Workflow {
  const settings = checkConfig(config, '/errand.yaml');
  const filler = (name: string): string => `\n## ${name}\n\n${`${name} has much to say. `.repeat(200).trim()}\n`;
  return defineWorkflow<DraftStates & { write: { size?: string } }>({
    name: 'document',
    version: 1,
    title: 'Document',
    audience: 'origin',
    trigger: /^document(?: (?<size>long))?$/,
    input: z.object({ size: z.string().optional() }),
    start: 'write',
    states: {
      write: {
        label: 'Write',
        run(_task, input) {
          const data: NewDraft = {
            kind: 'review',
            title: 'Review of DIN',
            markdown: input.size ? REVIEW + filler('Appendix') + filler('Notes') : REVIEW,
            sources: [{ title: 'din.csv' }],
            metrics: [
              { name: 'gAUC', run: 'DIN', value: 0.667388 },
              { name: 'gAUC', run: 'DeepFM', value: 0.660112 },
            ],
            requiredSections: ['Results', 'Risks'],
            regenerate: { workflow: 'document', input },
          };
          return { next: 'saveDraft', data };
        },
      },
      ...draftStates({ config: () => settings }),
    },
  });
}

/** The latest message that has this button. */
export function withButton(person: Teammate, label: string, channel = person.dm): Shown {
  return last(
    person.sees({ channel }).filter(({ blocks }) => JSON.stringify(blocks ?? []).includes(`"text":"${label}"`)),
  );
}

/** All that Errand shows after the person presses the latest button of this name. */
export async function presses(bot: Bot, person: Teammate, label: string, channel = person.dm): Promise<string> {
  const message = withButton(person, label, channel);
  return everything(await person.answersTo(() => person.clicks(message, label).then(() => bot.idle())));
}

export async function writes(person: Teammate, to: SandboxMessage, text: string): Promise<string> {
  return everything(await person.answersTo(() => person.replies(to, text)));
}

export async function retypes(person: Teammate, text: string, channel = person.dm): Promise<string> {
  await opensForm(person, withButton(person, 'Edit', channel), 'Edit');
  return everything(await person.answersTo(() => submits(person, { part1: text })));
}

export function numberOf({ shows }: Shown): number {
  return Number(/(?:Draft|草稿) (\d+)/.exec(shows)?.[1]);
}

export async function versionsOf(bot: Bot, draft: number): Promise<string[]> {
  const rows = await bot.db
    .selectFrom('draftVersions')
    .select('markdown')
    .where('draft', '=', draft)
    .orderBy('version')
    .execute();
  return rows.map(({ markdown }) => markdown);
}

export function publicationsOf(bot: Bot, draft: number) {
  return bot.db.selectFrom('publications').selectAll().where('draft', '=', draft).orderBy('createdAt').execute();
}

export function auditOf(bot: Bot, person: Teammate) {
  return bot.db
    .selectFrom('audit')
    .select(['action', 'detail'])
    .where('person', '=', person.id)
    .where('action', 'in', ['published', 'withdrawn', 'confirmed_figure'])
    .orderBy('at')
    .execute();
}

export function lastUpload(bot: Bot, person: Teammate): { name: string; content: Buffer } {
  const file = person
    .sees()
    .flatMap(({ files }) => files ?? [])
    .at(-1);
  if (!file) throw new Error('Nothing was uploaded.');
  return { name: file.name, content: bot.slack.fileContent(file.id) };
}
