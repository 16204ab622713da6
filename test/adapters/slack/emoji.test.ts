import { expect, test } from '@jest/globals';
import { withEmoji } from '../../../src/adapters/slack/emoji.ts';
import { readMessage } from '../../../src/features/todos/language/index.ts';
import { context } from '../../features/todos/language/support.ts';

test('emoji that a person picked become their characters, and any other name stays', () => {
  const elements = [
    { type: 'emoji', name: 'birthday', unicode: '1f382' },
    { type: 'emoji', name: '+1', unicode: '1f44d-1f3fc', skin_tone: 3 },
    { type: 'emoji', name: 'our-logo' },
    { type: 'text', text: 'std:tada:x', style: { code: true } },
  ];
  const blocks = [{ type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] }];
  expect(withEmoji('cake :birthday: :+1::skin-tone-3: :our-logo: `std:tada:x`', blocks)).toBe(
    'cake 🎂 👍🏼 :our-logo: `std:tada:x`',
  );
  expect(withEmoji(':birthday:', undefined)).toBe(':birthday:');
});

test.each(['🎉', 'ok 👍🏼', '❤️'])('%s is read as its name would be', (text) => {
  expect(readMessage(text, context).meaning).toEqual({ intent: 'unknown', smallTalk: 'thanks' });
});
