import { EM, type Picture } from '../../typeset/typeface.ts';
import type { Line, Piece } from '../../typeset/typesetter.ts';
import type { Run } from './blocks.ts';
import { PdfFonts } from './pdf-fonts.ts';

export const FAINT = '#616061';
/** Both are shares of the font's size. */
export const LINE_HEIGHT = 1.55;
const BASELINE = 1.12;
const LINK = '#1264a3';
const SLANT = 0.25;

export interface Look {
  size: number;
  ink: string;
}

/** Draws lines that have been set on the current page. */
export class PdfPen {
  readonly #pdf: PDFKit.PDFDocument;
  readonly #fonts: PdfFonts;
  /** So that each emoji is embedded once. */
  readonly #images = new Map<string, Buffer>();

  constructor(pdf: PDFKit.PDFDocument) {
    this.#pdf = pdf;
    this.#fonts = new PdfFonts(pdf);
  }

  draw({ pieces }: Line<Run>, left: number, top: number, { size, ink }: Look): void {
    const pdf = this.#pdf;
    const baseline = top + size * BASELINE;
    let x = left;
    for (const piece of pieces) {
      const { link, code, strike } = piece.span;
      const colour = link ? LINK : code ? FAINT : ink;
      pdf.fillColor(colour).strokeColor(colour);
      const width = this.#write(piece, x, baseline, size);
      if (link)
        pdf
          .rect(x, baseline + size * 0.15, width, 0.5)
          .fill()
          .link(x, top, width, size * LINE_HEIGHT, link);
      if (strike) pdf.rect(x, baseline - size * 0.3, width, 0.5).fill();
      x += width;
    }
  }

  finish(): void {
    this.#fonts.finish();
  }

  /** Gives the width that it took. */
  #write({ span, clusters, thickened, level }: Piece<Run>, x: number, y: number, size: number): number {
    const scale = size / EM;
    // PDFKit turns the page upside down, so that y points down.
    let content = `BT 1 0 ${span.italic ? SLANT : 0} -1 ${x.toFixed(2)} ${y.toFixed(2)} Tm`;
    let font = '';
    let advance = 0;
    for (const cluster of clusters) {
      const glyph = this.#fonts.glyphFor(cluster, thickened, level % 2 === 1);
      if (glyph.font.name !== font) content += `${font && '>] TJ'} /${glyph.font.name} ${size} Tf [<`;
      font = glyph.font.name;
      content += glyph.code.toString(16);
      if (glyph.width !== cluster.advance) content += `> ${glyph.width - cluster.advance} <`;
      for (const picture of cluster.face.pictures(cluster)) {
        const box = { width: picture.width * scale, height: picture.height * scale };
        const image = this.#image(cluster.text, picture);
        this.#pdf.image(image, x + (advance + picture.left) * scale, y - picture.top * scale, box);
      }
      advance += cluster.advance;
    }
    this.#pdf.addContent(`${content}${font && '>] TJ'} ET`);
    return advance * scale;
  }

  #image(text: string, { id, png }: Picture): Buffer {
    const key = `${id} ${text}`;
    // PDFKit takes an image that it has opened in place of the bytes, though its types do not say so.
    const opener = this.#pdf as unknown as { openImage(bytes: Buffer): Buffer };
    const image = this.#images.get(key) ?? opener.openImage(Buffer.from(png));
    this.#images.set(key, image);
    return image;
  }
}
