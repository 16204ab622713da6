import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export interface TextStyle {
  size?: number;
  anchor?: 'start' | 'middle' | 'end';
  colour?: string;
}

/** The little of fontkit that is used here. */
interface Font {
  unitsPerEm: number;
  glyphsForString(text: string): { advanceWidth: number; path: { toSVG(): string } }[];
}

const require = createRequire(import.meta.url);
const SHIFT = { start: 0, middle: 0.5, end: 1 };

let font: Font | undefined;

/** Errand's own font, which has Chinese: a server may have none. */
function openFont(): Font {
  const { openSync } = require('fontkit') as { openSync(path: string): Font };
  return openSync(join(dirname(require.resolve('@embedpdf/fonts-sc')), '..', 'fonts', 'NotoSansHans-Regular.otf'));
}

/** Words as outlines. Given text, resvg takes some milliseconds a letter with a font this large. */
export function text(
  x: number,
  y: number,
  words: string,
  { size = 12, anchor = 'start', colour }: TextStyle = {},
): string {
  font ??= openFont();
  let width = 0;
  const letters = font.glyphsForString(words.replace(/\p{Cc}/gu, ' ')).map(({ advanceWidth, path }) => {
    width += advanceWidth;
    return `<path transform="translate(${width - advanceWidth})" d="${path.toSVG()}"/>`;
  });
  const scale = size / font.unitsPerEm;
  const place = `translate(${x - width * scale * SHIFT[anchor]} ${y}) scale(${scale} ${-scale})`;
  return `<g transform="${place}"${colour ? ` fill="${colour}"` : ''}>${letters.join('')}</g>`;
}
