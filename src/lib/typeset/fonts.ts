import type { FontFile } from './font-file.ts';
import { type OwnFont, ownFontPath } from './own-fonts.ts';
import { findSystemFonts, fontsWith } from './system-fonts.ts';
import { Typeface } from './typeface.ts';

const EMOJI = /\p{Emoji_Presentation}(?!\uFE0E)|\p{Emoji}(?:\uFE0F|\p{Emoji_Modifier})|\u20E3/u;
const IGNORABLE = /\p{Default_Ignorable_Code_Point}/gu;
/** Punctuation that scripts share, such as “ and ।, looks best in the font of the letters before it. */
const SHARED = /^(?![\0-\xFF])[\p{sc=Common}\p{sc=Inherited}]+$/u;
/** What a private-use character means depends on a font that only its writer has. */
const PRIVATE = /\p{Co}/u;
const TRIED_FONTS = 4;

/** A thread that is kept for another job must not load them again. */
const loaded = new Map<string, Typeface>();

function load(path: string): Typeface {
  const face = loaded.get(path) ?? new Typeface(path);
  loaded.set(path, face);
  return face;
}

const ownPaths: Partial<Record<OwnFont, string>> = {};

function loadOwn(font: OwnFont): Typeface {
  ownPaths[font] ??= ownFontPath(font);
  return load(ownPaths[font]);
}

export interface Choice {
  face: Typeface;
  /** It is to be bold, but only the font's regular weight is loaded. */
  thickened: boolean;
}

/** Picks a font for each letter of one document: Errand's own, or else one of the system's. */
export class Fonts {
  /** The letters that no font has, in the order in which they were met. */
  readonly missing = new Set<string>();

  readonly #chosen = new Map<string, Choice | null>();
  readonly #used = new Set<FontFile>();
  #system: FontFile[] | undefined;

  /** `letter` is a character with its marks, and `neighbour` the last real letter before it. One that is missing gets a box. */
  choose(letter: string, bold: boolean, neighbour = ''): Choice {
    const beside = neighbour && SHARED.test(letter) && !EMOJI.test(letter) ? this.choose(neighbour, bold) : undefined;
    const key = `${Number(bold)}${beside?.face.path ?? ''} ${letter}`;
    if (!this.#chosen.has(key)) this.#chosen.set(key, beside?.face.draws(letter) ? beside : this.#find(letter, bold));
    const found = this.#chosen.get(key);
    if (!found) this.missing.add(letter);
    return found ?? { face: loadOwn('latin'), thickened: false };
  }

  #find(letter: string, bold: boolean): Choice | null {
    if (PRIVATE.test(letter)) return null;
    const picture = EMOJI.test(letter) && this.#fromSystem(letter, true);
    if (picture) return { face: picture, thickened: false };
    for (const font of bold ? (['latinBold', 'chineseBold'] as const) : (['latin', 'chinese'] as const)) {
      const face = loadOwn(font);
      if (face.draws(letter)) return { face, thickened: false };
    }
    const face = this.#fromSystem(letter, false) ?? this.#fromSystem(letter, true);
    return face && { face, thickened: bold };
  }

  #fromSystem(letter: string, hasPictures: boolean): Typeface | null {
    this.#system ??= findSystemFonts();
    const letters = letter.replace(IGNORABLE, '').normalize();
    const ofKind = (font: FontFile): boolean => font.hasPictures === hasPictures;
    // A font that is in use comes first, so that the letters of a word stay in one and can join.
    for (const fonts of [[...this.#used], this.#system]) {
      const found = fontsWith(fonts.filter(ofKind), letters)
        .slice(0, TRIED_FONTS)
        .find(({ path }) => load(path).draws(letter));
      if (!found) continue;
      this.#used.add(found);
      return load(found.path);
    }
    return null;
  }
}
