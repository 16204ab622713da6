import { expect, test } from '@jest/globals';
import { HtmlText } from '../../servers/web/html-text.ts';
import { slicesOf } from '../../src/lib/documents/pieces.ts';

async function textOf(html: string): Promise<string> {
  let text = '';
  for await (const piece of new HtmlText('https://site.example/docs/').read(slicesOf(html))) text += piece;
  return text;
}

test.each([
  ['<p>One\n  <b>two</b>three<br>four<p>Five&nbsp;&amp; six', 'One twothree\nfour\n\nFive\u00a0& six'],
  ['<ol start=3><li><p>third<ul><li>inner</ul><li>fourth</ol>After', '3. third\n\n  * inner\n4. fourth\n\nAfter'],
  ['<pre>if (a)\n  run();</pre>', 'if (a)\n  run();'],
  ['<div hidden><p>no</p></div><svg><title>no</title></svg><style>p{}</style><div>yes</div>', 'yes'],
  [
    '<a href="a">one</a>, <a href="#b">two</a> <a href="javascript:c()">3</a>',
    'one [https://site.example/docs/a], two 3',
  ],
  ['<table><tr><td>a<td><td>c<tr><td>d<td>e</table>', 'a | | c\nd | e'],
])('%s', async (html, text) => {
  expect(await textOf(html)).toBe(text);
});

test('a long page loses nothing between its pieces', async () => {
  const words = Array.from({ length: 5000 }, (_, at) => `w${at}&`);
  expect(await textOf(words.map((word) => `<i>${word}amp;</i>`).join(' '))).toBe(words.join(' '));
});

test('a page that never closes its tags is refused with the cause', async () => {
  await expect(textOf('<b>'.repeat(20_000))).rejects.toThrow('nested over 10000 deep');
});
