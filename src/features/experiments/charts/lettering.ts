import { lettersOf } from '../../../lib/typeset/breaks.ts';
import { EM } from '../../../lib/typeset/typeface.ts';
import { Typesetter } from '../../../lib/typeset/typesetter.ts';

export const LABEL_SIZE = 13;
const SHIFT = { start: 0, middle: 0.5, end: 1 };
/** Of a name that is cut anyway, only the ends are measured. */
const MOST_LETTERS = 120;

export interface TextStyle {
  size?: number;
  anchor?: keyof typeof SHIFT;
  colour?: string;
}

/** Words as outlines. Given text, resvg takes some milliseconds a letter with a large font, and shows no emoji. */
export class Lettering {
  readonly #type = new Typesetter();

  /** The characters that were drawn as boxes, since no font has them. */
  get missing(): string[] {
    return this.#type.missing;
  }

  widthOf(words: string, size = LABEL_SIZE): number {
    return (this.#set(words).width * size) / EM;
  }

  /** Long names tend to differ at their ends, so the middle goes. */
  fit(words: string, room: number, size = LABEL_SIZE): string {
    const letters = lettersOf(words);
    let fitted = words;
    for (let half = Math.min(letters.length, MOST_LETTERS) >> 1; half > 0 && this.widthOf(fitted, size) > room; half--)
      fitted = `${letters.slice(0, half).join('')}…${letters.slice(-half).join('')}`;
    return fitted;
  }

  text(x: number, y: number, words: string, { size = LABEL_SIZE, anchor = 'start', colour }: TextStyle = {}): string {
    let advance = 0;
    const marks = this.#set(words)
      .pieces.flatMap(({ clusters }) => clusters)
      .map((cluster) => {
        const path = cluster.face.outline(cluster).map(({ type, points }) => type + points.map(Math.round).join(' '));
        const pictures = cluster.face.pictures(cluster).map(({ png, left, top, width, height }) => {
          const source = `data:image/png;base64,${Buffer.from(png).toString('base64')}`;
          return `<image transform="scale(1 -1)" x="${left}" y="${-top}" width="${width}" height="${height}" href="${source}"/>`;
        });
        const place = `translate(${advance})`;
        advance += cluster.advance;
        return `<g transform="${place}"><path d="${path.join('')}"/>${pictures.join('')}</g>`;
      });
    const scale = size / EM;
    const place = `translate(${x - advance * scale * SHIFT[anchor]} ${y}) scale(${scale} ${-scale})`;
    return `<g transform="${place}"${colour ? ` fill="${colour}"` : ''}>${marks.join('')}</g>`;
  }

  #set(words: string) {
    return this.#type.line([{ text: words.toWellFormed().replace(/[\p{Cc}\u2028\u2029]/gu, ' ') }]);
  }
}
