import { z } from 'zod';

const flag = z.boolean().optional();
const filled = z.string().min(1);
const style = z.strictObject({ bold: flag, italic: flag, strike: flag, underline: flag, code: flag }).optional();
const border = z.literal([0, 1]).optional();

function element<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.strictObject({ type: z.literal(type), ...shape });
}

const text = element('text', { text: filled, style });
const link = element('link', { url: z.url().max(3000), text: filled.optional(), unsafe: flag, style });
const inlines = z
  .array(
    z.discriminatedUnion('type', [
      text,
      link,
      element('emoji', { name: filled, unicode: filled.optional(), style }),
      element('user', { user_id: filled, style }),
      element('usergroup', { usergroup_id: filled, style }),
      element('channel', { channel_id: filled, style }),
      element('broadcast', { range: z.enum(['here', 'channel', 'everyone']), style }),
    ]),
  )
  .min(1);
const section = element('rich_text_section', { elements: inlines });

/** What a rich_text block holds. A list holds only sections: depth is given by `indent`. */
export const passage = z.discriminatedUnion('type', [
  section,
  element('rich_text_quote', { elements: inlines, border }),
  element('rich_text_preformatted', {
    elements: z.array(z.discriminatedUnion('type', [text, link])).min(1),
    language: filled.optional(),
    border,
  }),
  element('rich_text_list', {
    style: z.enum(['bullet', 'ordered']),
    elements: z.array(section).min(1),
    indent: z.int().min(0).max(8).optional(),
    offset: z.int().min(0).optional(),
    border,
  }),
]);
