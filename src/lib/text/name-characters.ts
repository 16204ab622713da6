const NAMED = 20;
const SHOWS_NOTHING = /^[\p{C}\p{M}\s]/u;

/** For a message. One that the reader could not see either goes by its code point. */
export function nameCharacters(characters: string[]): string {
  const code = (character: string): string =>
    `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
  const names = characters
    .slice(0, NAMED)
    .map((one) => (SHOWS_NOTHING.test(one) ? code(one) : [...one].slice(0, 12).join('')));
  return [...names, ...(characters.length > NAMED ? [`… (+${characters.length - NAMED})`] : [])].join(' ');
}
