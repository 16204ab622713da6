import { z } from 'zod';
import {
  anyText,
  button,
  feedbackButtons,
  identifier,
  image,
  overflow,
  pickers,
  plainText,
  textInput,
} from './element-schemas.ts';
import { passage } from './rich-text-schemas.ts';

function block<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.strictObject({ type: z.literal(type), block_id: identifier, ...shape });
}

const richText = block('rich_text', { elements: z.array(passage).min(1) });

const cell = z.discriminatedUnion('type', [
  richText,
  z.strictObject({ type: z.literal('raw_text'), text: z.string().min(1) }),
]);
const column = z.strictObject({
  align: z.enum(['left', 'center', 'right']).optional(),
  is_wrapped: z.boolean().optional(),
});

const task = {
  task_id: z.string().min(1),
  title: z.string().min(1),
  status: z.enum(['pending', 'in_progress', 'complete', 'error']),
  details: richText.optional(),
  output: richText.optional(),
  sources: z.array(z.looseObject({})).optional(),
};

const blocksOfEverySurface = [
  block('header', { text: plainText(150) }),
  block('divider', {}),
  block('section', {
    text: anyText(3000).optional(),
    fields: z.array(anyText(2000)).min(1).max(10).optional(),
    accessory: z.discriminatedUnion('type', [button, overflow, image, ...pickers]).optional(),
    expand: z.boolean().optional(),
  }).refine((section) => section.text !== undefined || section.fields !== undefined, 'needs text or fields'),
  block('context', {
    elements: z
      .array(z.union([anyText(3000), image]))
      .min(1)
      .max(10),
  }),
  block('actions', {
    elements: z
      .array(z.discriminatedUnion('type', [button, overflow, ...pickers]))
      .min(1)
      .max(25),
  }),
  block('input', {
    label: plainText(2000),
    element: z.discriminatedUnion('type', [textInput, ...pickers]),
    hint: plainText(2000).optional(),
    optional: z.boolean().optional(),
    dispatch_action: z.boolean().optional(),
  }),
  block('image', { ...image.omit({ type: true }).shape, title: plainText(2000).optional() }),
  richText,
] as const;

export const messageBlocks = z
  .array(
    z.discriminatedUnion('type', [
      ...blocksOfEverySurface,
      block('markdown', { text: z.string().min(1) }),
      block('table', {
        rows: z
          .array(z.array(cell).min(1).max(20))
          .min(1)
          .max(100)
          .refine((rows) => rows.every((row) => row.length === rows[0]?.length), 'rows must be of one length'),
        column_settings: z.array(column.nullable()).max(20).optional(),
      }),
      block('context_actions', { elements: z.array(feedbackButtons).min(1).max(5) }),
      block('task_card', task),
      block('plan', {
        title: z.string().min(1),
        tasks: z
          .array(z.looseObject(task))
          .max(50)
          .refine((tasks) => new Set(tasks.map((each) => each.task_id)).size === tasks.length, 'task ids must differ'),
      }),
    ]),
  )
  .max(50);

const viewFields = {
  blocks: z.array(z.discriminatedUnion('type', blocksOfEverySurface)).max(100),
  callback_id: z.string().max(255).optional(),
  private_metadata: z.string().max(3000).optional(),
  external_id: z.string().max(255).optional(),
};

export const views = {
  home: z.strictObject({ ...viewFields, type: z.literal('home') }),
  modal: z
    .strictObject({
      ...viewFields,
      type: z.literal('modal'),
      title: plainText(24),
      submit: plainText(24).optional(),
      close: plainText(24).optional(),
      clear_on_close: z.boolean().optional(),
      notify_on_close: z.boolean().optional(),
    })
    .refine(
      (modal) => modal.submit !== undefined || modal.blocks.every((each) => each.type !== 'input'),
      'a modal with an input block needs a submit button',
    ),
};
