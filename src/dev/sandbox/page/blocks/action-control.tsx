import { type ReactNode, useId, useState } from 'react';
import type { Control } from '../../content/block-types.ts';
import { initialValueOf, optionsOf } from '../../content/controls.ts';
import { Dialog } from '../dialog.tsx';
import { Field, type Value } from './field.tsx';
import { isWebLink, plain, Text } from './text.tsx';

interface ActionControlProps {
  control: Control;
  onUse(value: Value): void;
}

/** A control that tells the app at once, after its confirmation if it has one. */
export function ActionControl({ control, onUse }: ActionControlProps): ReactNode {
  const [value, setValue] = useState(() => initialValueOf(control));
  const [unconfirmed, setUnconfirmed] = useState<{ value: Value }>();
  const { confirm } = control;

  function commit(chosen: Value): void {
    const url = control.url ?? optionsOf(control).find((option) => option.value === chosen)?.url;
    if (url && isWebLink(url)) window.open(url, '_blank', 'noreferrer');
    setUnconfirmed(undefined);
    setValue(chosen);
    onUse(chosen);
  }

  const choose = (chosen: Value): void => (confirm ? setUnconfirmed({ value: chosen }) : commit(chosen));
  const deny = (): void => setUnconfirmed(undefined);

  return (
    <>
      <Widget control={control} value={value} onUse={choose} />
      {confirm && unconfirmed && (
        <Dialog
          title={plain(confirm.title)}
          onClose={deny}
          footer={
            <>
              <button type="button" className="button" onClick={deny}>
                {plain(confirm.deny)}
              </button>
              <button
                type="button"
                className={`button ${confirm.style ?? 'primary'}`}
                onClick={() => commit(unconfirmed.value)}
              >
                {plain(confirm.confirm)}
              </button>
            </>
          }
        >
          <Text of={confirm.text} />
        </Dialog>
      )}
    </>
  );
}

function Widget({ control, value, onUse }: ActionControlProps & { value: Value }): ReactNode {
  if (control.type === 'overflow') return <Overflow control={control} onUse={onUse} />;
  if (control.type === 'feedback_buttons') {
    return optionsOf(control).map((thumb, index) => (
      <button
        type="button"
        className="button thumb"
        key={thumb.value}
        aria-label={plain(thumb.text)}
        aria-pressed={value === thumb.value}
        onClick={() => onUse(thumb.value)}
      >
        {index === 0 ? '👍' : '👎'}
      </button>
    ));
  }
  if (control.type !== 'button') {
    return <Field control={control} label={plain(control.placeholder) || 'Choose'} value={value} onChange={onUse} />;
  }
  return (
    <button
      type="button"
      className={`button ${control.style ?? ''}`}
      aria-label={control.accessibility_label}
      onClick={() => onUse(null)}
    >
      {plain(control.text)}
    </button>
  );
}

function Overflow({ control, onUse }: ActionControlProps): ReactNode {
  const menu = useId();
  return (
    <>
      <button type="button" className="button" aria-label="More options" aria-haspopup="menu" popoverTarget={menu}>
        ···
      </button>
      <div id={menu} popover="auto" role="menu">
        {optionsOf(control).map((option) => (
          <button
            type="button"
            role="menuitem"
            key={option.value}
            popoverTarget={menu}
            popoverTargetAction="hide"
            onClick={() => onUse(option.value)}
          >
            {plain(option.text)}
          </button>
        ))}
      </div>
    </>
  );
}
