import type { Field, FieldOption, FormDefinition, FormValues, Reader, Result } from '../../index.ts';
import { withDeadline } from '../../lib/async/deadline.ts';
import { callExperiments } from '../experiments/call.ts';
import { entriesOf } from './language/document-picks.ts';
import type { WrittenKind } from './language/documents.ts';
import { messages } from './wording.ts';

export const SOURCES_FORM = 'documents.sources';

/** Slack's limits on a button's value, on checkboxes, and on an option's value. */
const BUTTON_LENGTH = 1800;
const MAX_OPTIONS = 10;
const OPTION_LENGTH = 150;
/** A modal must open within 3 s, so a slow source leaves the runs to be typed. */
const LISTING_MS = 1500;

/** What the form starts from. The rest of a workflow's input rides along. */
interface Preset {
  topic?: string;
  runs?: string[];
  ids?: string[];
  baseline?: string;
  paths?: string[];
  pages?: string[];
}

/** A message with the button that opens the form. */
export function offerForm({ language }: Reader, text: string, workflow: 'review' | WrittenKind, given: Preset): Result {
  const whole = { ...given, language: undefined, workflow };
  const fewer = { workflow, runs: given.runs, ids: given.ids };
  const input = [whole, fewer].find((one) => JSON.stringify(one).length <= BUTTON_LENGTH) ?? { workflow };
  const action = { kind: 'form', name: SOURCES_FORM, input, apart: true } as const;
  const buttons = [{ label: messages(language).documents.form.title, action }];
  return {
    view: {
      summary: text,
      parts: [
        { kind: 'text', text },
        { kind: 'buttons', buttons },
      ],
    },
  };
}

export const sourcesForm: FormDefinition = {
  // It starts a new draft, as whoever fills it in.
  anyoneMayClick: true,
  async open(reader, params) {
    const { documents, button } = messages(reader.language);
    const t = documents.form;
    const { topic, runs, ids, baseline, paths = [], pages = [], ...state } = params as Preset & { workflow?: string };
    const typed = (name: Exclude<keyof typeof t.field, 'runs'>, value = '', multiline = true): Field => {
      return { kind: 'text', name, label: t.field[name], hint: t.hint[name], value, multiline, optional: true };
    };
    const own =
      state.workflow === 'review'
        ? [...(await runBoxes(reader, runs, ids)), typed('others', '', false), typed('baseline', baseline, false)]
        : [typed('topic', topic)];
    const fields = [...own, typed('paths', paths.join('\n')), typed('pages', pages.join('\n'))];
    return { form: { title: t.title, submit: t.submit, close: button.cancel, fields }, state };
  },

  submit({ language }, values: FormValues, { workflow, ...state }) {
    const t = messages(language).documents.form;
    const [paths, pages] = [entriesOf(values.paths), entriesOf(values.pages)];
    const bad = pages.find((page) => !/^https?:\/\/\S+$/i.test(page));
    if (bad) return { errors: { pages: t.notAddress(bad) } };
    const word = (value: unknown): string | undefined => String(value ?? '').trim() || undefined;
    if (workflow !== 'review') {
      return { workflow: String(workflow), input: { ...state, paths, pages, topic: word(values.topic) ?? '' } };
    }
    const ids = [...(Array.isArray(values.runs) ? values.runs : []), ...entriesOf(values.others)];
    if (ids.length === 0) return { errors: { others: t.noRun } } as { errors: Record<string, string> };
    return { workflow, input: { ...state, paths, pages, ids, baseline: word(values.baseline) } };
  },
};

async function runBoxes(reader: Reader, names: string[] = [], ids: string[] = []): Promise<Field[]> {
  const listing = withDeadline(
    callExperiments(reader, 'runs', { limit: MAX_OPTIONS }),
    LISTING_MS,
    () => new Error('late'),
  );
  const latest = (await listing.catch(() => null))?.runs ?? [];
  const chosen = ids.map((id, at) => ({ id, name: names[at] ?? id }));
  const option = ({ id, name }: { id: string; name: string }): FieldOption => ({
    value: id.length <= OPTION_LENGTH ? id : name.slice(0, OPTION_LENGTH),
    label: name,
  });
  const options = [...new Map([...chosen, ...latest].map(option).map((one) => [one.value, one])).values()];
  const label = messages(reader.language).documents.form.field.runs;
  const value = chosen.map((run) => option(run).value);
  return options.length > 0
    ? [{ kind: 'checkboxes', name: 'runs', label, options: options.slice(0, MAX_OPTIONS), value, optional: true }]
    : [];
}
