import { Fragment, type ReactNode, useState } from 'react';
import type { Block, Control, FormValues, Image, InputBlock, TextObject } from '../../content/block-types.ts';
import { initialValueOf } from '../../content/controls.ts';
import { Failure } from '../failure.tsx';
import { useAction } from '../use-action.ts';
import { ActionControl } from './action-control.tsx';
import { DocumentBlock } from './document-block.tsx';
import { Field, type Value } from './field.tsx';
import { RichTextBlock, TableBlock } from './rich-text.tsx';
import { inOrder, plain, Text } from './text.tsx';

interface Form {
  values: FormValues;
  errors?: Record<string, string>;
  setValues(values: FormValues): void;
}

interface BlocksProps {
  blocks: Block[];
  /** `home`, `modal` or a message's ts. */
  surface: string;
  /** A modal keeps its inputs' values itself, in order to submit them. */
  form?: Form;
}

export function Blocks({ blocks, surface, form }: BlocksProps): ReactNode {
  const { run, failure } = useAction();
  const [values, setValues] = useState<FormValues>({});

  function drawControl({ block_id: blockId }: Block, control: Control): ReactNode {
    const actionId = control.action_id;
    const onUse = (value: Value): void =>
      void run({ type: 'operate', surface, blockId, actionId, value, values: form?.values });
    return <ActionControl key={actionId} control={control} onUse={onUse} />;
  }

  function drawBlock(block: Block): ReactNode {
    switch (block.type) {
      case 'header':
        return <h3>{plain(block.text)}</h3>;
      case 'divider':
        return <hr />;
      case 'image':
        return <Text of={block} />;
      case 'rich_text':
        return <RichTextBlock block={block} />;
      case 'table':
        return <TableBlock block={block} />;
      case 'context':
        return <div className="context">{inOrder(block.elements.map(drawText))}</div>;
      case 'actions':
      case 'context_actions':
        return <div className="actions">{block.elements.map((control) => drawControl(block, control))}</div>;
      case 'input':
        return <Input block={block} form={form ?? { values, setValues }} />;
      case 'section': {
        const { text, fields, accessory } = block;
        return (
          <div className="section">
            <div>
              {text && <Text of={text} />}
              {fields && <div className="fields">{inOrder(fields.map(drawText))}</div>}
            </div>
            {accessory && (isImage(accessory) ? <Text of={accessory} /> : drawControl(block, accessory))}
          </div>
        );
      }
      default:
        return <DocumentBlock block={block} />;
    }
  }

  return (
    <div className="blocks">
      {blocks.map((block) => (
        <Fragment key={block.block_id}>{drawBlock(block)}</Fragment>
      ))}
      <Failure text={failure} />
    </div>
  );
}

function drawText(text: TextObject | Image): ReactNode {
  return <Text of={text} />;
}

function isImage(element: Control | Image): element is Image {
  return element.type === 'image';
}

function Input({ block, form }: { block: InputBlock; form: Form }): ReactNode {
  const { block_id: id, element, label, hint, optional } = block;
  const entered = form.values[id];
  return (
    <div className="input">
      <div>
        <strong>{plain(label)}</strong> {optional && <small>(optional)</small>}
      </div>
      <Field
        control={element}
        label={plain(label)}
        value={entered === undefined ? initialValueOf(element) : entered}
        onChange={(value) => form.setValues({ ...form.values, [id]: value })}
      />
      {hint && <small>{plain(hint)}</small>}
      <Failure text={form.errors?.[id]} />
    </div>
  );
}
