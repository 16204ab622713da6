import type { Block, Control, FormValues, Option } from './block-types.ts';

export function controlsOf(block: Block): Control[] {
  if (block.type === 'actions' || block.type === 'context_actions') return block.elements;
  if (block.type === 'input') return [block.element];
  if (block.type === 'section' && block.accessory && block.accessory.type !== 'image') {
    return [block.accessory as Control];
  }
  return [];
}

export function optionsOf(control: Control): Option[] {
  if (control.positive_button && control.negative_button) return [control.positive_button, control.negative_button];
  return control.options ?? control.option_groups?.flatMap((group) => group.options) ?? [];
}

export function initialValueOf(control: Control): FormValues[string] {
  if (control.type === 'checkboxes') return (control.initial_options ?? []).map((option) => option.value);
  return control.initial_value ?? control.initial_date ?? control.initial_time ?? control.initial_option?.value ?? null;
}
