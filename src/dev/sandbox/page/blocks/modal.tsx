import { type ReactNode, useState } from 'react';
import type { FormValues, View } from '../../content/block-types.ts';
import { Dialog } from '../dialog.tsx';
import { Failure } from '../failure.tsx';
import { useAction } from '../use-action.ts';
import { Blocks } from './blocks.tsx';
import { plain } from './text.tsx';

export function Modal({ view }: { view: View }): ReactNode {
  const { run, busy, failure } = useAction();
  const [entered, setValues] = useState<FormValues>({});
  // What was entered outlives an update of the view, as long as its input does.
  const values = Object.fromEntries(
    Object.entries(entered).filter(([id]) =>
      view.blocks.some((block) => block.type === 'input' && block.block_id === id),
    ),
  );
  const close = (): void => void run({ type: 'close_modal' });

  return (
    <Dialog
      title={plain(view.title)}
      onClose={close}
      footer={
        <>
          <Failure text={failure} />
          <button type="button" className="button" onClick={close}>
            {plain(view.close) || 'Cancel'}
          </button>
          {view.submit && (
            <button
              type="button"
              className="button primary"
              disabled={busy}
              onClick={() => void run({ type: 'submit', values })}
            >
              {plain(view.submit)}
            </button>
          )}
        </>
      }
    >
      <Blocks blocks={view.blocks} surface="modal" form={{ values, setValues, errors: view.errors }} />
    </Dialog>
  );
}
