import type { Draft } from '../../../../servers/drafts/contract/draft.ts';
import type { YuqueInput } from '../../../../servers/yuque/contract/tools.ts';
import { withoutTitle } from '../../../lib/markdown/text.ts';

/** Yuque shows the title itself. The slug stays, so a later version replaces this one. */
export function yuqueDocument({ slug, shown: { title, markdown } }: Draft): YuqueInput<'publish'> {
  return { slug, title, body: withoutTitle(markdown) || markdown };
}
