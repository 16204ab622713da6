import { type ReactNode, useId } from 'react';
import type { Control, FormValues } from '../../content/block-types.ts';
import { optionsOf } from '../../content/controls.ts';
import { plain, Text } from './text.tsx';

export type Value = FormValues[string];

const INPUT_TYPES: Record<string, string> = { datepicker: 'date', timepicker: 'time' };

interface FieldProps {
  control: Control;
  label: string;
  value: Value;
  onChange(value: Value): void;
}

/** A control that holds a value. */
export function Field(props: FieldProps): ReactNode {
  const { control, label, value, onChange } = props;
  if (control.type === 'checkboxes' || control.type === 'radio_buttons') return <Choices {...props} />;
  const placeholder = plain(control.placeholder);
  const common = {
    className: 'field',
    'aria-label': label,
    value: value ?? '',
    onChange: (event: { target: { value: string } }) => onChange(event.target.value || null),
  };
  if (control.type === 'static_select') {
    return (
      <select {...common}>
        <option value="" hidden>
          {placeholder || 'Choose'}
        </option>
        {optionsOf(control).map((option) => (
          <option key={option.value} value={option.value}>
            {plain(option.text)}
          </option>
        ))}
      </select>
    );
  }
  if (control.multiline) return <textarea {...common} rows={4} placeholder={placeholder} />;
  return <input {...common} type={INPUT_TYPES[control.type] ?? 'text'} placeholder={placeholder} />;
}

function Choices({ control, label, value, onChange }: FieldProps): ReactNode {
  const group = useId();
  const chosen = [value ?? []].flat();
  const isSingle = control.type === 'radio_buttons';
  const toggled = (item: string): string[] =>
    chosen.includes(item) ? chosen.filter((each) => each !== item) : [...chosen, item];

  return (
    <fieldset className="choices" aria-label={label}>
      {optionsOf(control).map((option) => (
        <label key={option.value}>
          <input
            type={isSingle ? 'radio' : 'checkbox'}
            name={group}
            checked={chosen.includes(option.value)}
            onChange={() => onChange(isSingle ? option.value : toggled(option.value))}
          />
          <Text of={option.text} />
          {option.description && <small>{plain(option.description)}</small>}
        </label>
      ))}
    </fieldset>
  );
}
