import { z } from 'zod';

const SHORTCODE = /:([\w+'-]{1,100}):(?::skin-tone-(\d):)?/g;

const emojiSchema = z.object({
  type: z.literal('emoji'),
  name: z.string(),
  unicode: z.string().regex(/^1?[\da-f]{2,4}(?:-1?[\da-f]{2,4}){0,15}$/i),
  skin_tone: z.number().optional(),
});

/**
 * Slack spells an emoji `:name:` in a message's text, and Errand shows text as it is. The message's blocks say which
 * names were emoji, so those become the characters that the person saw. A workspace's own emoji have none.
 */
export function withEmoji(text: string, blocks: unknown): string {
  const characters = new Map(
    emojiIn(blocks).map(({ name, unicode, skin_tone = '' }) => [
      `${name}:${skin_tone}`,
      String.fromCodePoint(...unicode.split('-').map((code) => Number.parseInt(code, 16))),
    ]),
  );
  return text.replace(SHORTCODE, (code, name: string, tone = '') => characters.get(`${name}:${tone}`) ?? code);
}

function emojiIn(node: unknown): z.infer<typeof emojiSchema>[] {
  if (Array.isArray(node)) return node.flatMap(emojiIn);
  if (typeof node !== 'object' || node === null) return [];
  if ('elements' in node) return emojiIn(node.elements);
  const emoji = 'unicode' in node && emojiSchema.safeParse(node).data;
  return emoji ? [emoji] : [];
}
