import { z } from 'zod';
import type { Block, Control, FormValues, InputBlock, Option } from '../content/block-types.ts';
import { initialValueOf, optionsOf } from '../content/controls.ts';
import { MAX_INPUT_LENGTH } from '../content/element-schemas.ts';
import { read } from '../content/visible-text.ts';
import type { Wire } from '../wire.ts';

type Value = FormValues[string];

/** `view.state.values`: every input, holding what was entered or else its initial value. */
export function stateOf(blocks: Block[], values: FormValues): Wire {
  const inputs = inputsOf(blocks);
  const stray = Object.keys(values).find((id) => !inputs.some((input) => input.block_id === id));
  if (stray) throw new Error(`There is no input "${stray}" among: ${inputs.map((each) => each.block_id).join(', ')}.`);
  return Object.fromEntries(
    inputs.map((input) => [
      input.block_id,
      { [input.element.action_id]: stateOfControl(input.element, enteredIn(input, values)) },
    ]),
  );
}

/** What Slack's client objects to before it lets a modal be submitted. */
export function inputErrors(blocks: Block[], values: FormValues): Record<string, string> {
  const errors: Record<string, string> = {};
  for (const input of inputsOf(blocks)) {
    const length = enteredIn(input, values)?.length ?? 0;
    const { min_length = 0, max_length = MAX_INPUT_LENGTH } = input.element;
    if (length === 0 && !input.optional) errors[input.block_id] = 'This field is required.';
    if (length > 0 && length < min_length) errors[input.block_id] = `Enter at least ${min_length} characters.`;
    if (length > max_length) errors[input.block_id] = `Enter at most ${max_length} characters.`;
  }
  return errors;
}

export function stateOfControl(control: Control, value: Value): Wire {
  const { type } = control;
  const entries = [value ?? []].flat().filter(Boolean);
  const [first = null] = entries;
  switch (type) {
    case 'plain_text_input':
      return { type, value: first };
    case 'datepicker':
      return { type, selected_date: picked(z.iso.date(), first, 'YYYY-MM-DD') };
    case 'timepicker':
      return { type, selected_time: picked(z.iso.time({ precision: -1 }), first, 'HH:mm') };
    case 'checkboxes':
      return { type, selected_options: entries.map((entry) => optionNamed(control, entry)) };
    default:
      return { type, selected_option: first === null ? null : optionNamed(control, first) };
  }
}

function inputsOf(blocks: Block[]): InputBlock[] {
  return blocks.filter((block) => block.type === 'input');
}

function enteredIn(input: InputBlock, values: FormValues): Value {
  const value = values[input.block_id];
  return value === undefined ? initialValueOf(input.element) : value;
}

function picked(schema: z.ZodType, value: string | null, form: string): string | null {
  if (value !== null && !schema.safeParse(value).success) throw new Error(`"${value}" is not of the form ${form}.`);
  return value;
}

function optionNamed(control: Control, valueOrLabel: string): Option {
  const options = optionsOf(control);
  const option =
    options.find((each) => each.value === valueOrLabel) ?? options.find((each) => read(each.text) === valueOrLabel);
  if (!option) throw new Error(`"${valueOrLabel}" is not among: ${options.map((each) => each.value).join(', ')}.`);
  return option;
}
