import type { KnownBlock, Button as SlackButton } from '@slack/types';
import { isRefusal, type Refusals } from './refusals.ts';

/** Slack's thumbs. They share an action id, and a click gives the value of the one that was pressed. */
export function feedbackBlock(positive: SlackButton, negative: SlackButton): KnownBlock {
  const thumb = ({ text, value = '' }: SlackButton): { text: SlackButton['text']; value: string } => ({ text, value });
  const thumbs = { positive_button: thumb(positive), negative_button: thumb(negative) };
  return {
    type: 'context_actions',
    elements: [{ type: 'feedback_buttons', action_id: positive.action_id, ...thumbs }],
  };
}

/** The same blocks, with ordinary buttons in place of the thumbs. */
export function withoutThumbs(blocks: KnownBlock[]): KnownBlock[] {
  return blocks.map((block) => {
    const thumbs = block.type === 'context_actions' ? block.elements[0] : undefined;
    if (thumbs?.type !== 'feedback_buttons') return block;
    const elements = [thumbs.positive_button, thumbs.negative_button].map(
      ({ text, value }, index): SlackButton => ({ type: 'button', action_id: `run:${index}`, text, value }),
    );
    return { type: 'actions', block_id: block.block_id, elements };
  });
}

/** Slack's error does not say which block it minds. The thumbs were at fault if it takes the message without them. */
export async function sendWithThumbs<Answer>(
  refusals: Refusals,
  channel: string,
  blocks: KnownBlock[],
  send: (blocks: KnownBlock[]) => Promise<Answer>,
): Promise<Answer> {
  if (!blocks.some(({ type }) => type === 'context_actions')) return send(blocks);
  if (!refusals.allows('feedback', channel)) return send(withoutThumbs(blocks));
  try {
    return await send(blocks);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const answer = await send(withoutThumbs(blocks));
    refusals.remember('feedback', channel, error);
    return answer;
  }
}
