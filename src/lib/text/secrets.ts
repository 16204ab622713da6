import { SECRET_PATTERNS } from './secret-patterns.ts';

export const HIDDEN = '[hidden]';

export interface Span {
  kind: string;
  start: number;
  end: number;
}

const SURE_PATTERNS = SECRET_PATTERNS.filter(({ guessed }) => !guessed);

let remembered: string[] = [];

/** From now on these are hidden everywhere in this process. */
export function rememberSecrets(secrets: readonly string[]): void {
  remembered = [...new Set([...remembered, ...secrets])];
}

/** Where the text ends in the first words of a remembered secret, the start of those. Otherwise its length. */
export function unfinishedSecretAt(text: string): number {
  let at = text.length;
  for (const secret of remembered) {
    if (!/[^!-~]/.test(secret)) continue;
    for (let start = Math.max(0, text.length - secret.length + 1); start < at; start++) {
      if (secret.startsWith(text.slice(start))) at = start;
    }
  }
  return at;
}

/** In order, with those that overlap joined. */
export function merged(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else apart.push({ ...span });
  }
  return apart;
}

export function replaceSpans(text: string, spans: Span[], mark: (span: Span) => string): string {
  const pieces = spans.map((span, index) => text.slice(spans[index - 1]?.end ?? 0, span.start) + mark(span));
  return pieces.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

function secretSpans(text: string, known: readonly string[], patterns = SECRET_PATTERNS): Span[] {
  const spans: Span[] = [];
  for (const secret of [...known, ...remembered]) {
    for (
      let start = secret ? text.indexOf(secret) : -1;
      start >= 0;
      start = text.indexOf(secret, start + secret.length)
    ) {
      spans.push({ kind: 'configured secret', start, end: start + secret.length });
    }
  }
  for (const { kind, pattern, accepts } of patterns) {
    // `matchAll` would copy the pattern for every text.
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [start, end] = match.indices?.[1] ?? [match.index, match.index + match[0].length];
      const value = text.slice(start, end);
      if (value !== HIDDEN && (accepts?.(value) ?? true)) spans.push({ kind, start, end });
    }
  }
  return merged(spans);
}

/** In order. `line` counts from 1, and `kind` is safe to show. */
export function findSecrets(text: string): (Span & { line: number })[] {
  let line = 1;
  let counted = 0;
  return secretSpans(text, []).map((span) => {
    line += text.slice(counted, span.start).split('\n').length - 1;
    counted = span.start;
    return { ...span, line };
  });
}

/** Hides keys, tokens, passwords, and remembered and given values. */
export function hideSecrets(text: string, known: readonly string[] = []): string {
  return replaceSpans(text, secretSpans(text, known), () => HIDDEN);
}

/** For a person's own words, where "fix password: JIRA-1234" is more likely than a password. */
export function hideSureSecrets(text: string): string {
  return replaceSpans(text, secretSpans(text, [], SURE_PATTERNS), () => HIDDEN);
}
