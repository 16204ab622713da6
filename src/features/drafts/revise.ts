import type { Draft } from '../../../servers/drafts/contract/draft.ts';
import { defineWorkflow, Refusal, type Services, type StepContext, type Workflow } from '../../index.ts';
import { findSecrets } from '../../lib/text/secrets.ts';
import { callDrafts, readDraft } from './call.ts';
import { afterSaving, type ReviewStates, reviewStates, saving } from './change.ts';
import { readInstruction } from './language/draft-changes.ts';
import { DRAFT_PATH_TOOLS } from './path.ts';
import { follow, sectionTitles } from './store/instructions.ts';
import { localized, messages } from './wording.ts';

interface States extends ReviewStates {
  revise: { draft: number; text: string };
  saveRevised: { draft: number; base: number; markdown: string; instruction?: string };
}

/** A change asked for in words. An exact instruction is followed by code, even where there is a model. */
export function revise(services: Pick<Services, 'config' | 'agents'>): Workflow {
  return defineWorkflow<States>({
    name: 'drafts.revise',
    version: 1,
    title: localized((t) => t.drafts.title.edit),
    audience: 'origin',
    risk: 'write',
    tools: ['drafts.edit', 'drafts.review', ...DRAFT_PATH_TOOLS],
    start: 'revise',
    states: {
      ...reviewStates(services),
      revise: {
        label: localized((t) => t.drafts.step.revise),
        async run(task, { draft: number, text }) {
          const t = messages(task.language).drafts;
          const draft = await readDraft(task, number);
          const { version: base, markdown } = draft.shown;
          const plain = readInstruction(text);
          const followed = plain && follow(markdown, plain);
          const byModel = plain?.exact ? null : await rewrite(services, task, draft, text);
          if (byModel)
            return { next: 'saveRevised', data: { draft: number, base, markdown: byModel, instruction: text } };
          if (!followed) throw new Refusal(t.needsModel);
          if ('markdown' in followed) return { next: 'saveRevised', data: { draft: number, base, ...followed } };
          const { missing, name } = followed;
          throw new Refusal(missing === 'text' ? t.missingText(name) : t.missingSection(name, sectionTitles(markdown)));
        },
      },
      saveRevised: {
        label: localized((t) => t.drafts.step.save),
        retry: { attempts: 3 },
        run: async (task, edit) =>
          afterSaving(task, edit.draft, await callDrafts(task, 'drafts.edit', edit, saving(task))),
      },
    },
  });
}

async function rewrite(
  { agents }: Pick<Services, 'agents'>,
  task: StepContext,
  draft: Draft,
  request: string,
): Promise<string | null> {
  if (!agents.available()) return null;
  const { markdown, evidence } = draft.shown;
  if (findSecrets(markdown).length > 0) throw new Refusal(messages(task.language).drafts.hasSecret);
  const answer = await agents.ask(task, 'document-writer', {
    prompt: `Change the document as asked, and leave the rest as it is. Answer with the whole document in Markdown, and nothing else.\n\nThe request: ${request}`,
    material: {
      Document: markdown,
      'Required sections': draft.requiredSections,
      Metrics: evidence.metrics,
      Sources: evidence.sources.map(({ title }, index) => `[${index + 1}] ${title}`),
    },
  });
  return answer?.trim().replace(/^```(?:markdown|md)?\n([\s\S]*)\n```$/, '$1') ?? null;
}
