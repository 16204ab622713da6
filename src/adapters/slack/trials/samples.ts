/** One view of each kind that Errand shows, for `errand doctor --live`. */
import type { Button, Part, View } from '../../../core/types/view.ts';
import { newId } from '../../../lib/ids.ts';

/** It answers a question that there is not, so a click changes nothing. */
function button(label: string, choice: string, style?: Button['style']): Button {
  return { label, style, action: { kind: 'answer', askId: newId(), choice } };
}

function view(summary: string, ...parts: Part[]): View {
  return { summary, parts: [{ kind: 'note', text: summary }, ...parts] };
}

export const OPENING = view('errand doctor --live', {
  kind: 'text',
  text: 'This thread gets one of each kind of message that Errand sends. Its buttons do nothing.\n此话题中是 Errand 会发送的各类消息的样例，其中的按钮不起作用。',
});

export function cardSample(admin: string): View {
  return view(
    'Card · 卡片',
    { kind: 'heading', text: 'Patch web-1 in staging' },
    { kind: 'text', text: 'A mention, and a <https://slack.com/|link>', strong: true, notify: [`<@${admin}>`] },
    { kind: 'text', text: 'These *stars*, <angles> & @here stay as they are', notify: [`<@${admin}>`] },
    { kind: 'item', title: 'Send the report', detail: '#1  ·  Due tomorrow', buttons: [button('Done', 'done')] },
    { kind: 'code', text: 'shell.drain {"node": "web-1"}' },
    { kind: 'divider' },
    { kind: 'buttons', buttons: [button('Approve', 'approve', 'primary'), button('Reject', 'reject', 'danger')] },
  );
}

export const MARKDOWN = view('Markdown', {
  kind: 'markdown',
  text: [
    '# Heading',
    '**Bold**, *italic*, ~~struck~~, `code`, 中文**重点**，[a link](https://slack.com/)',
    '1. First\n   - Nested\n2. Second',
    '> A quotation',
    '```\ncode block\n```',
  ].join('\n\n'),
});

export const TABLE = view('Table · 表格', {
  kind: 'markdown',
  text: '| Run | AUC |\n| --- | ---: |\n| **baseline** | 0.781 |\n| [新模型](https://slack.com/) | |',
});

/** Its first page is as heavy as Errand ever makes one. Slack documents no such limit. */
export const LONG = view('A full page · 整页消息', {
  kind: 'markdown',
  text: Array.from({ length: 100 }, () => 'A long answer fills its page. 很长的回答会写满一页。'.repeat(3)).join(
    '\n\n',
  ),
});

export const FEEDBACK = view('Feedback buttons · 反馈按钮', {
  kind: 'buttons',
  feedback: true,
  buttons: [button('Helpful', 'up'), button('Not helpful', 'down')],
});

/** Its notification text is as long as an edit's can be. */
export const EDITED: View = { ...view('Edited · 已编辑'), summary: '已编辑'.repeat(1000) };

export const EPHEMERAL = view('Only you see this · 只有你能看到');

export const TO_DELETE = view('To be deleted · 即将删除');

export const STREAMED = ['A **stream** · 流式消息', ', and more of it'] as const;

export const FILE = { name: 'errand-doctor.csv', content: 'title,due\r\n写周报,2027-01-08\r\n' };
