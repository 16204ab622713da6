import { isDeepStrictEqual } from 'node:util';
import { type Part, textView, type View } from '../../../core/types/view.ts';

/**
 * What to try when Slack refuses a view's blocks: all of it as plain text, and after that its summary, unless it must
 * stay `whole`. Null when nothing is left to try.
 */
export function simplerView(view: View, whole: boolean): View | null {
  const parts = view.parts.map(asText);
  if (parts.some((part, index) => part !== view.parts[index])) return { ...view, parts };
  if (whole) return null;
  // An approval whose details cannot be shown keeps no buttons: nobody should approve what they cannot see.
  const kept = parts.filter(
    (part) => part.kind === 'buttons' && part.buttons.every(({ action }) => action.kind !== 'answer'),
  );
  const brief = textView(view.summary.slice(0, 1000));
  const shortest = { ...brief, parts: [...brief.parts, ...kept.slice(-1)] };
  return isDeepStrictEqual(shortest, view) ? null : shortest;
}

function asText(part: Part): Part {
  if (part.kind === 'table')
    return { kind: 'text', text: part.rows.map((row) => row.join(' | ')).join('\n'), basic: true };
  return part.kind === 'markdown' || part.kind === 'code' ? { kind: 'text', text: part.text, basic: true } : part;
}
