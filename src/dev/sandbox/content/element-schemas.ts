import { z } from 'zod';

export const identifier = z.string().min(1).max(255).optional();

export function plainText(max: number): z.ZodType {
  return z.strictObject({
    type: z.literal('plain_text'),
    text: z.string().min(1).max(max),
    emoji: z.boolean().optional(),
  });
}

export function anyText(max: number): z.ZodType {
  return z.discriminatedUnion('type', [
    z.strictObject({ type: z.literal('plain_text'), text: z.string().min(1).max(max), emoji: z.boolean().optional() }),
    z.strictObject({ type: z.literal('mrkdwn'), text: z.string().min(1).max(max), verbatim: z.boolean().optional() }),
  ]);
}

const style = z.enum(['primary', 'danger']).optional();
const link = z.url().max(3000);
const optionValue = z.string().min(1).max(150);
const menuOption = z.strictObject({ text: plainText(75), value: optionValue, description: plainText(75).optional() });
const listOption = z.strictObject({ text: anyText(75), value: optionValue, description: anyText(75).optional() });

const control = {
  action_id: identifier,
  confirm: z
    .strictObject({ title: plainText(100), text: anyText(300), confirm: plainText(30), deny: plainText(30), style })
    .optional(),
};
const field = { ...control, focus_on_load: z.boolean().optional() };
const fieldWithPlaceholder = { ...field, placeholder: plainText(150).optional() };

export const button = z.strictObject({
  ...control,
  type: z.literal('button'),
  text: plainText(75),
  value: z.string().min(1).max(2000).optional(),
  url: link.optional(),
  style,
  accessibility_label: z.string().max(75).optional(),
  visible_to_user_ids: z.array(z.string()).optional(),
});

const thumb = z.strictObject({
  text: plainText(75),
  value: z.string().min(1).max(2000),
  accessibility_label: z.string().max(75).optional(),
});

export const feedbackButtons = z.strictObject({
  type: z.literal('feedback_buttons'),
  action_id: identifier,
  positive_button: thumb,
  negative_button: thumb,
});

export const overflow = z.strictObject({
  ...control,
  type: z.literal('overflow'),
  options: z
    .array(menuOption.extend({ url: link.optional() }))
    .min(1)
    .max(5),
});

export const image = z.strictObject({
  type: z.literal('image'),
  image_url: link,
  alt_text: z.string().min(1).max(2000),
});

const menuOptions = z.array(menuOption).min(1).max(100);
const listOptions = z.array(listOption).min(1).max(10);

/** The elements that may stand in a section, among actions and in an input alike. */
export const pickers = [
  z
    .strictObject({
      ...fieldWithPlaceholder,
      type: z.literal('static_select'),
      options: menuOptions.optional(),
      option_groups: z
        .array(z.strictObject({ label: plainText(75), options: menuOptions }))
        .min(1)
        .max(100)
        .optional(),
      initial_option: menuOption.optional(),
    })
    .refine((select) => !select.options !== !select.option_groups, 'needs either options or option_groups'),
  z.strictObject({
    ...field,
    type: z.literal('checkboxes'),
    options: listOptions,
    initial_options: listOptions.optional(),
  }),
  z.strictObject({
    ...field,
    type: z.literal('radio_buttons'),
    options: listOptions,
    initial_option: listOption.optional(),
  }),
  z.strictObject({ ...fieldWithPlaceholder, type: z.literal('datepicker'), initial_date: z.iso.date().optional() }),
  z.strictObject({
    ...fieldWithPlaceholder,
    type: z.literal('timepicker'),
    initial_time: z.iso.time({ precision: -1 }).optional(),
    timezone: z.string().optional(),
  }),
] as const;

export const MAX_INPUT_LENGTH = 3000;

export const textInput = z
  .strictObject({
    type: z.literal('plain_text_input'),
    action_id: identifier,
    placeholder: plainText(150).optional(),
    initial_value: z.string().optional(),
    multiline: z.boolean().optional(),
    min_length: z.int().min(0).max(MAX_INPUT_LENGTH).optional(),
    max_length: z.int().min(1).max(MAX_INPUT_LENGTH).optional(),
    focus_on_load: z.boolean().optional(),
    dispatch_action_config: z.looseObject({}).optional(),
  })
  .refine(
    (input) => (input.initial_value?.length ?? 0) <= (input.max_length ?? MAX_INPUT_LENGTH),
    'initial_value is longer than the input allows',
  );
