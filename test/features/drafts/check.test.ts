import { expect, test } from '@jest/globals';
import type { Evidence } from '../../../servers/drafts/contract/draft.ts';
import { checkText, mayPublish } from '../../../src/features/drafts/check/index.ts';

const evidence: Evidence = {
  sources: [{ title: 'din.csv' }, { title: 'The design', url: 'https://wiki.example/design' }],
  metrics: [],
  quoted: [],
};

/** What each problem is about. */
async function found(markdown: string, { requiredSections = [] as string[] } = {}): Promise<string[]> {
  const problems = await checkText({ shown: { markdown, evidence }, requiredSections, confirmations: [] });
  return problems.map((problem) => ('citation' in problem ? problem.citation : problem.kind));
}

test('a citation must be of a source that was read', async () => {
  const read = 'See [1], [1, 2], [the design](https://wiki.example/design#goals), `https://x.example` and `a[7]`.';
  expect(await found(`${read}\n\n## Sources\n\n1. din.csv\n2. https://wiki.example/design`)).toEqual([]);
  expect(await found('见[3]，以及 https://made.example/up。')).toEqual(['[3]', 'https://made.example/up']);
  expect(await found('As shown[3].\n\n## References\n\n- A famous paper')).toEqual(['[3]', 'A famous paper']);
});

test('a required section must be there, with text in it', async () => {
  const requiredSections = ['Risks'];
  expect(await found('# T\n\n### 2. **RISKS** and limits\n\nFew.', { requiredSections })).toEqual([]);
  for (const text of ['# Risks\n\nFew.', '# T\n\n## Risks\n\n## Next\n\nx', '```\n## Risks\nFew.\n```']) {
    expect(await found(text, { requiredSections })).toEqual(['section']);
  }
});

test('the author and admins may publish, unless the config lists who may', () => {
  const may = (publishers?: string[]) =>
    ['UAUTHOR', 'UADMIN', 'UOTHER'].map((id) =>
      mayPublish(
        { id, rights: { role: id === 'UADMIN' ? 'admin' : 'member' } },
        { author: 'UAUTHOR' },
        { publish: { publishers } },
      ),
    );
  expect(may()).toEqual([true, true, false]);
  expect(may(['UOTHER'])).toEqual([false, false, true]);
});
