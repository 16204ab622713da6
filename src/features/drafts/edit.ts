import {
  defineWorkflow,
  type Field,
  type FormDefinition,
  type FormValues,
  type Outcome,
  Refusal,
  type Services,
  type StepContext,
  shorten,
  type Wording,
  type Workflow,
} from '../../index.ts';
import { callDrafts, readDraft } from './call.ts';
import { afterSaving, type ReviewStates, reviewStates, saving } from './change.ts';
import { type Confirm, confirm } from './confirm.ts';
import { DRAFT_PATH_TOOLS } from './path.ts';
import { pagesOf, withPieces } from './store/pieces.ts';
import { localized, messages } from './wording.ts';

const MAX_INPUT_LENGTH = 3000;
const MAX_LABEL_LENGTH = 150;

/** The inputs of one page of the modal, or the whole text. */
type Edit = { draft: number; base: number } & ({ page: number; values: FormValues } | { markdown: string });

/** The modal carries only the version that it was opened on, which is enough to find its pieces again. */
export const editForm: FormDefinition = {
  async open(reader, params) {
    const { drafts: t, button } = messages(reader.language);
    const { number, shown } = await callDrafts(reader, 'drafts.read', { draft: Number(params.draft) });
    const pages = pagesOf(shown.markdown);
    const page = Math.min(Number(params.page ?? 0), pages.length - 1);
    const fields = (pages[page] ?? []).map(({ name, heading, part, text }, _index, all): Field => {
      const section = shorten(heading ?? (all.length === 1 ? t.form.whole : t.form.opening), MAX_LABEL_LENGTH);
      const label = part > 1 ? t.form.part(section, part) : section;
      return { kind: 'text', name, label, value: text, multiline: true, optional: true, maxLength: MAX_INPUT_LENGTH };
    });
    return {
      form: { title: t.form.title, submit: button.save, close: button.cancel, fields },
      state: { draft: number, base: shown.version, page },
    };
  },
  submit: (_reader, values, state) => ({ workflow: 'drafts.edit', input: { ...state, values } }),
};

export function editWorkflows(services: Pick<Services, 'config'>): Workflow[] {
  return [
    defineChange<Edit>(services, {
      name: 'drafts.edit',
      title: localized((t) => t.drafts.title.edit),
      tool: 'drafts.edit',
      async run(task, edit) {
        const { draft, base } = edit;
        const before = (await readDraft(task, draft, base)).shown.markdown;
        const markdown =
          'markdown' in edit ? edit.markdown : withPieces(before, pagesOf(before)[edit.page] ?? [], edit.values);
        return afterSaving(task, draft, await callDrafts(task, 'drafts.edit', { draft, base, markdown }, saving(task)));
      },
    }),

    defineChange<{ draft: number; conflict: string }>(services, {
      name: 'drafts.resolve',
      title: localized((t) => t.drafts.title.edit),
      tool: 'drafts.resolve',
      run: async (task, input) =>
        afterSaving(task, input.draft, await callDrafts(task, 'drafts.resolve', input, saving(task))),
    }),

    defineChange<{ draft: number; version?: number }>(services, {
      name: 'drafts.rollback',
      title: localized((t) => t.drafts.title.rollBack),
      tool: 'drafts.roll_back',
      async run(task, input) {
        const { number: draft, latest } = await readDraft(task, input.draft);
        if (latest === 1) throw new Refusal(messages(task.language).drafts.noEarlierVersion);
        const version = input.version ?? latest - 1;
        return afterSaving(task, draft, await callDrafts(task, 'drafts.roll_back', { draft, version }, saving(task)));
      },
    }),

    defineChange<Confirm>(services, {
      name: 'drafts.confirm',
      title: localized((t) => t.drafts.title.confirm),
      tool: 'drafts.confirm',
      run: (task, input) => confirm(task, input, services.config()),
    }),
  ];
}

interface Change<Input> {
  name: string;
  title: Wording;
  tool: string;
  run: (task: StepContext, input: Input) => Promise<Outcome<ReviewStates>>;
}

/** A workflow of one step that changes a draft, after which the draft is reviewed again. */
function defineChange<Input>(services: Pick<Services, 'config'>, { name, title, tool, run }: Change<Input>): Workflow {
  return defineWorkflow<ReviewStates & { change: Input }>({
    name,
    version: 1,
    title,
    audience: 'origin',
    risk: 'write',
    tools: [tool, 'drafts.review', ...DRAFT_PATH_TOOLS],
    start: 'change',
    states: { ...reviewStates(services), change: { label: title, run } },
  });
}
