/** Of folded text. A Chinese name in an English sentence, or an English term in a Chinese one, does not change it. */
export function languageOf(text: string): Language | null {
  const characters = text.match(/[\u3400-\u9fff]/g)?.length ?? 0;
  const words = text.match(/(?<![a-z0-9#])[a-z]{2,}/g)?.length ?? 0;
  if (characters === 0) return words > 0 ? 'en' : null;
  const opensInChinese = /^[^a-z]{0,20}?[\u3400-\u9fff]{2}/.test(text);
  const opensWithRequest = /^(?:remind|add|please|delete|done|edit|snooze)\b/.test(text) && words > 1;
  return opensInChinese || (characters > words && !opensWithRequest) ? 'zh' : 'en';
}

export type Language = 'en' | 'zh';
