export type Language = 'en' | 'zh';

const SAMPLE_LENGTH = 400;
/** Quotations, mentions, links, code, tags and emoji say nothing of the speaker's language. */
const NOT_PROSE = /"[^"]*"|<[^<>]*>|https?:\S+|`[^`]*`|#\S+|:[a-z0-9_+-]+:/g;
/** A word with no digit, dot or slash in it, as the name of a host or a file has. */
const WORD = /(?<![\w./@'’-])[a-z]{2,}(?:['’][a-z]+)?(?![\w/@]|[.-]\w)/g;
/** People say these whatever language they speak. */
const BORROWED = new Set(
  `ok okay kk yes yep yeah no nope sure thanks thank you thx ty so very much lot many got it good great nice cool fine
  sounds looks lgtm lol haha hi hello hey bye sorry please pls add done undo cancel stop skip help all right problem
  to for do will works worries makes sense perfect awesome noted morning night`.split(/\s+/),
);
const CHINESE_ACKNOWLEDGEMENT = /^[^\p{L}]*(?:好的?|嗯+|哈+|谢谢|多谢|收到)[^\p{L}]*$/u;
const ENGLISH_GRAMMAR = /^(?:what|when|who|how|which|the|my|me|is|are|can)(?:['’]s)?$/;
const CHINESE_GRAMMAR = /[我你请把帮的了吗这那]|提醒|记得|[今明后]天|[本下]周/;
/** The longest that a Chinese name commonly is. */
const NAME_LENGTH = 4;

/**
 * Null unless the text clearly shows its language, since the answer changes the language that a person is addressed in.
 * A Chinese name in an English sentence, or an English term in a Chinese one, does not change it.
 */
export function languageOf(written: string): Language | null {
  const text = written.slice(0, SAMPLE_LENGTH).toLowerCase().replace(NOT_PROSE, ' ').trim();
  const characters = text.match(/[\u3400-\u9fff]/g)?.length ?? 0;
  const words = text.match(WORD) ?? [];
  const telling = words.filter((word) => !BORROWED.has(word));
  const hasGrammar = telling.some((word) => ENGLISH_GRAMMAR.test(word));
  const english = telling.length >= (hasGrammar ? 2 : 3) ? 'en' : null;
  if (characters === 0) return english;
  if (CHINESE_ACKNOWLEDGEMENT.test(text)) return null;

  const opensInChinese = /^[^a-z]{0,20}?[\u3400-\u9fff]{2}/.test(text);
  const mayBeName =
    characters <= NAME_LENGTH && text.match(/[\u3400-\u9fff]+/g)?.length === 1 && !CHINESE_GRAMMAR.test(text);
  if (mayBeName && words.length > 0 && (!opensInChinese || (english && hasGrammar))) return english;
  const opensWithRequest = /^(?:remind|add|please|delete|done|edit|snooze)\b/.test(text) && words.length > 1;
  return opensInChinese || (characters > words.length && !opensWithRequest) ? 'zh' : english;
}
