import { expect, test } from '@jest/globals';
import { drawAsk } from '../../../src/core/tasks/card.ts';
import type { Ask } from '../../../src/core/types/ask.ts';
import { textView } from '../../../src/core/types/view.ts';
import { messages } from '../../../src/core/wording/index.ts';

test.each([
  ['en', 'Answered'],
  ['zh', '已回复'],
] as const)("in %s, the label of a form's button is not given as the answer", (language, text) => {
  const t = messages(language);
  const question = { view: textView('Which region?'), choices: [{ value: 'form', label: t.button.answer }] };
  const ask = { id: 'ask', question, status: 'answered', answer: { choice: 'form', by: 'U0ADA' } } as Ask;
  expect(drawAsk(ask, t, 'U0ADA').parts.at(-1)).toEqual({ kind: 'note', text });
});
