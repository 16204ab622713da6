import type { ViewStateValue } from '@slack/bolt';
import type { InputBlock, ModalView, PlainTextOption } from '@slack/types';
import type { Origin } from '../../core/types/request.ts';
import type { Field, FieldOption, Form, FormValues } from '../../core/types/view.ts';
import { plainText } from './blocks.ts';

export const FORM_CALLBACK = 'form';

/** Travels in the modal, and comes back with its submission. */
export interface FormMemo {
  name: string;
  origin: Origin;
  state: Record<string, unknown>;
}

export function renderForm(form: Form, memo: FormMemo): ModalView {
  return {
    type: 'modal',
    callback_id: FORM_CALLBACK,
    private_metadata: JSON.stringify(memo),
    title: plainText(form.title, 24),
    submit: plainText(form.submit, 24),
    close: plainText(form.close, 24),
    blocks: form.fields.map((field) => ({
      type: 'input',
      block_id: field.name,
      label: plainText(field.label, 2000),
      optional: field.optional ?? false,
      ...(field.hint && { hint: plainText(field.hint, 2000) }),
      element: { ...element(field), action_id: 'value' },
    })),
  };
}

function option({ value, label }: FieldOption): PlainTextOption {
  return { value, text: plainText(label, 75) };
}

function element(field: Field): InputBlock['element'] {
  switch (field.kind) {
    case 'text': {
      const { value, multiline, maxLength } = field;
      return { type: 'plain_text_input', initial_value: value || undefined, multiline, max_length: maxLength };
    }
    case 'date':
      return { type: 'datepicker', initial_date: field.value };
    case 'time':
      return { type: 'timepicker', initial_time: field.value };
    case 'select': {
      const options = field.options.map(option);
      return { type: 'static_select', options, initial_option: options.find(({ value }) => value === field.value) };
    }
    case 'checkboxes': {
      const options = field.options.map(option);
      const chosen = options.filter(({ value }) => field.value?.includes(value ?? ''));
      return { type: 'checkboxes', options, initial_options: chosen.length > 0 ? chosen : undefined };
    }
  }
}

export function readValues(values: Record<string, Record<string, ViewStateValue>>): FormValues {
  const read = (input: ViewStateValue | undefined): FormValues[string] =>
    input?.selected_options?.map(({ value }) => value) ??
    input?.value ??
    input?.selected_date ??
    input?.selected_time ??
    input?.selected_option?.value ??
    null;
  return Object.fromEntries(Object.entries(values).map(([name, block]) => [name, read(block.value)]));
}
