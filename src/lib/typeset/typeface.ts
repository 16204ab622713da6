import { readFileSync } from 'node:fs';
import * as harfbuzz from 'harfbuzzjs';
import { free } from '../async/large-work.ts';

/** Every length here is in thousandths of the font's size, and y points up. */
export const EM = 1000;
/** Half the height of a capital. */
const MIDDLE = 350;

interface Glyph {
  id: number;
  x: number;
  y: number;
}

/** The least that is drawn together: a letter with its marks, a ligature, an emoji. */
export interface Cluster {
  face: Typeface;
  text: string;
  glyphs: Glyph[];
  advance: number;
}

export interface Picture {
  id: number;
  png: Uint8Array;
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface PathStep {
  type: 'M' | 'L' | 'C' | 'Z';
  points: number[];
}

const buffer = new harfbuzz.Buffer();

/** One font. Its memory is given back only when its thread ends. */
export class Typeface {
  readonly path: string;
  readonly #font: harfbuzz.Font;
  readonly #hasPictures: boolean;

  constructor(path: string) {
    this.path = path;
    const bytes = readFileSync(path);
    const face = new harfbuzz.Face(new harfbuzz.Blob(bytes));
    free(bytes);
    this.#font = new harfbuzz.Font(face);
    this.#font.setScale(EM, EM);
    this.#hasPictures = face.hasColorPng();
  }

  /** In the order of the text. `before` and `after` are not drawn, but decide how its ends join. */
  shape(text: string, rightToLeft = false, before = '', after = ''): Cluster[] {
    buffer.reset();
    buffer.addText(before + text + after, before.length, text.length);
    buffer.setDirection(rightToLeft ? harfbuzz.Direction.RTL : harfbuzz.Direction.LTR);
    buffer.guessSegmentProperties();
    harfbuzz.shape(this.#font, buffer);
    const positions = buffer.getGlyphPositions();
    const byStart = new Map<number, Cluster>();
    for (const [index, { codepoint: id, cluster: start }] of buffer.getGlyphInfos().entries()) {
      const { xAdvance = 0, xOffset = 0, yOffset = 0 } = positions[index] ?? {};
      const cluster = byStart.get(start - before.length) ?? { face: this, text: '', glyphs: [], advance: 0 };
      cluster.glyphs.push({ id, x: cluster.advance + xOffset, y: yOffset });
      cluster.advance += xAdvance;
      byStart.set(start - before.length, cluster);
    }
    const inOrder = [...byStart].sort(([a], [b]) => a - b);
    return inOrder.map(([start, cluster], at) => ({ ...cluster, text: text.slice(start, inOrder[at + 1]?.[0]) }));
  }

  /** A font can list a character and still leave it blank, as one of layered emoji does here. */
  draws(letter: string): boolean {
    const glyphs = this.shape(letter).flatMap((cluster) => cluster.glyphs);
    const hasInk = ({ id }: Glyph): boolean =>
      this.#hasPictures ? this.#font.getGlyphColorPng(id) !== undefined : this.#font.glyphToPath(id) !== '';
    return glyphs.every(({ id }) => id !== 0) && (INVISIBLE.test(letter) || glyphs.some(hasInk));
  }

  outline({ glyphs }: Cluster): PathStep[] {
    return glyphs.flatMap(({ id, x, y }) => {
      let pen = [0, 0];
      return this.#font.glyphToJson(id).map(({ type, values }): PathStep => {
        const given = values.map((value, at) => value + (at % 2 ? y : x));
        const [from, to] = [pen, given.slice(-2)];
        pen = to;
        if (type !== 'Q') return { type: type as PathStep['type'], points: given };
        // A PDF has only cubic curves.
        const towardControl = (point: number[]): number[] =>
          point.map((value, at) => (value + 2 * (given[at] ?? 0)) / 3);
        return { type: 'C', points: [...towardControl(from), ...towardControl(to), ...to] };
      });
    });
  }

  pictures({ glyphs }: Cluster): Picture[] {
    if (!this.#hasPictures) return [];
    return glyphs.flatMap(({ id, x, y }) => {
      const png = this.#font.getGlyphColorPng(id);
      if (!png) return [];
      // This build of HarfBuzz gives no box for a picture. It fills its advance, in the proportions of the PNG's header.
      const header = new DataView(png.buffer, png.byteOffset);
      const width = this.#font.glyphHAdvance(id);
      const height = (width * header.getUint32(20)) / header.getUint32(16);
      return { id, png, left: x, top: y + MIDDLE + height / 2, width, height };
    });
  }
}

/** U+2800 is Braille's space. */
const INVISIBLE = /^[\s\p{Default_Ignorable_Code_Point}\u2800]+$/u;
