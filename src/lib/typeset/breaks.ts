import { LineBreaker } from 'linebreak';

const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const ONE_UNIT_EACH = /^[ -~\u4E00-\u9FFF]*$/;
/** A longer word is cut, since segmenting takes time by the square of a text's length. */
const LONGEST_WORD = 2000;

const graphemes = new Intl.Segmenter('en', { granularity: 'grapheme' });
const dictionary = new Intl.Segmenter('th', { granularity: 'word' });

/** What a reader takes for one letter each. */
export function lettersOf(text: string): string[] {
  return ONE_UNIT_EACH.test(text) ? [...text] : Array.from(graphemes.segment(text), ({ segment }) => segment);
}

/** The text in pieces, after each of which a line may end. */
export function* wordsOf(text: string): Generator<string> {
  for (const { substring } of new LineBreaker(text)) {
    for (let rest = substring; rest !== ''; ) {
      const letters = rest.length > LONGEST_WORD ? lettersOf(rest.slice(0, LONGEST_WORD)) : [rest];
      const word = (letters.length > 2 ? letters.slice(0, -2) : letters).join('');
      yield* UNSPACED.test(word) ? dictionaryWords(word) : [word];
      rest = rest.slice(word.length);
    }
  }
}

/** Thai and its neighbours put no spaces between words. Punctuation stays with its word. */
function dictionaryWords(text: string): string[] {
  const words: string[] = [];
  let hasLetters = false;
  for (const { segment, isWordLike } of dictionary.segment(text)) {
    words.push(isWordLike && hasLetters ? segment : (words.pop() ?? '') + segment);
    hasLetters ||= isWordLike === true;
  }
  return words;
}
