import { mapStrings } from '../../lib/text/map-strings.ts';
import { type PersonalKind, redact } from '../../lib/text/personal-data.ts';
import { hideSureSecrets } from '../../lib/text/secrets.ts';
import type { Part, View } from '../types/view.ts';

export interface Exposure {
  quotesOwnWords?: boolean;
  inChannel: boolean;
  /** What is approved must be seen whole. */
  approval?: boolean;
  readOutside?: boolean;
  /** The requester's own words, which the channel has seen already. */
  said?: string;
}

/** The view without secrets; and, in a channel, without personal data from tools or models. Null if it had none. */
export function redactView(view: View, exposure: Exposure, kinds: readonly PersonalKind[]): View | null {
  const exposed = exposure.inChannel && !exposure.approval;
  // Only models and drafts write Markdown. Any other part is people's own text, until a tool has been read.
  const isForeign = (part: Part): boolean => exposure.readOutside === true || part.kind === 'markdown';
  let changed = false;
  const clean = (text: string, foreign: boolean): string => {
    const safe =
      exposure.quotesOwnWords && !foreign
        ? hideSureSecrets(text)
        : redact(text, exposed && foreign ? kinds : [], exposure.said);
    changed ||= safe !== text;
    return safe;
  };
  const parts = view.parts.map((part): Part => {
    // A button's action is not shown, and must do what it did.
    const shown = Object.entries(part).filter(([key]) => !['kind', 'buttons', 'notify'].includes(key));
    return { ...part, ...mapStrings(Object.fromEntries(shown), (text) => clean(text, isForeign(part))) };
  });
  const summary = clean(view.summary, view.parts.some(isForeign));
  return changed ? { summary, parts } : null;
}
