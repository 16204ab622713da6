import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import PDFDocument from 'pdfkit';
import type { Block, Run } from './blocks.ts';

type Pdf = PDFKit.PDFDocument;
type Glyphs = { hasGlyphForCodePoint(code: number): boolean };

interface CachingFont {
  layoutCache?: object;
  font: { _glyphs: object; getGlyph(id: number): unknown };
}

const MAX_CACHED_CHARACTERS = 15_000;
const MARGIN = 56;
const SIZE = 10.5;
const HEADING_SIZES = [19, 14.5, 12];
const INDENT = 20;
const MAX_DEPTH = 8;
const INK = '#1d1c1d';
const FAINT = '#616061';
const LINES = '#c8c8c8';
const SHADE = '#f2f2f2';
/** The font has no pictures, and would draw an empty box for each. */
const EMOJI = /\p{Emoji_Presentation}\uFE0F?|\p{Extended_Pictographic}\uFE0F|\u200D/gu;
const SIGNS: Record<string, string> = { '✅': '√', '✔️': '√', '❌': '×', '⚠️': '!', '\u200D': '' };

function fontFile(weight: 'Regular' | 'Bold'): string {
  const fonts = join(dirname(createRequire(import.meta.url).resolve('@embedpdf/fonts-sc')), '../fonts');
  return join(fonts, `NotoSansHans-${weight}.otf`);
}

/** The characters of a text that a PDF would show as boxes, each once. */
export function missingFromPdf(text: string): string[] {
  // PDFKit has no public way to ask its font.
  const { font } = (new PDFDocument().font(fontFile('Regular')) as unknown as { _font: { font: Glyphs } })._font;
  const emoji = (text.match(EMOJI) ?? []).filter((found) => !(found in SIGNS));
  const others = [...new Set(text.replace(EMOJI, ''))].filter(
    (character) => !/[\s\p{C}]|\uFE0F/u.test(character) && !font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0),
  );
  return [...new Set(emoji), ...others];
}

export async function writePdf(title: string, blocks: Block[]): Promise<Buffer> {
  const pdf = new PDFDocument({ size: 'A4', margin: MARGIN, info: { Title: title, Creator: 'Errand' } });
  const bytes = buffer(pdf);
  // Only the glyphs that are used are embedded.
  pdf.registerFont('regular', fontFile('Regular'));
  pdf.registerFont('bold', fontFile('Bold'));
  pdf.on('pageAdded', () => forgetLayouts(pdf));
  for (const block of blocks) {
    draw(pdf, block);
    // Finished pages are packed and let go only when the stream gets a turn.
    await nextTurn();
  }
  forgetOutlines(pdf);
  pdf.end();
  return bytes;
}

/** Neither PDFKit nor fontkit has a way to limit its caches. */
function embeddedFonts(pdf: Pdf): CachingFont[] {
  const { _fontFamilies: fonts } = pdf as unknown as { _fontFamilies: Record<string, CachingFont> };
  return [...new Set(Object.values(fonts))].filter(({ layoutCache }) => layoutCache);
}

function forgetLayouts(pdf: Pdf): void {
  for (const embedded of embeddedFonts(pdf)) {
    if (Object.keys(embedded.layoutCache ?? {}).join('').length > MAX_CACHED_CHARACTERS)
      embedded.layoutCache = Object.create(null);
  }
}

/** Embedding reads each glyph's outline, which takes 15 KB, and a Chinese text has thousands. */
function forgetOutlines(pdf: Pdf): void {
  for (const { font } of embeddedFonts(pdf)) {
    const getGlyph = font.getGlyph.bind(font);
    font.getGlyph = (id) => {
      font._glyphs = {};
      return getGlyph(id);
    };
  }
}

function draw(pdf: Pdf, block: Block): void {
  const left = MARGIN + Math.min(block.depth, MAX_DEPTH) * INDENT;
  const right = pdf.page.width - MARGIN;
  // A heading keeps its first lines with it, and a list's marker its text.
  if (pdf.y > pdf.page.maxY() - (block.kind === 'heading' ? 90 : 24)) pdf.addPage();
  pdf.font('regular').fontSize(SIZE).fillColor(INK);
  switch (block.kind) {
    case 'rule':
      pdf
        .moveTo(left, pdf.y + 4)
        .lineTo(right, pdf.y + 4)
        .lineWidth(0.5)
        .stroke(LINES);
      pdf.y += 8;
      break;
    case 'heading':
      if (pdf.y > MARGIN) pdf.y += 8;
      pdf.fontSize(HEADING_SIZES[block.level - 1] ?? SIZE);
      write(
        pdf,
        block.runs.map((run) => ({ ...run, bold: true })),
        left,
        INK,
      );
      break;
    case 'code':
      pdf.fontSize(SIZE - 1.5);
      write(pdf, [{ text: block.text, code: true }], left + 8, FAINT);
      break;
    case 'table':
      table(pdf, block, left, right - left);
      break;
    case 'paragraph': {
      const { marker } = block;
      const top = pdf.y;
      if (marker) {
        const sign = marker.kind === 'number' ? `${marker.value}.` : '•';
        pdf.text(sign, left - 5 - pdf.widthOfString(sign), top, { lineBreak: false });
      }
      pdf.y = top;
      write(pdf, block.runs, left, block.quoted ? FAINT : INK);
    }
  }
  pdf.y += block.kind === 'paragraph' && block.marker ? 2 : 6;
}

function printable(text: string): string {
  return text.replace(EMOJI, (emoji) => SIGNS[emoji] ?? '□').replaceAll('\t', ' ');
}

function write(pdf: Pdf, runs: Run[], left: number, ink: string): void {
  // PDFKit loses its place at a line break in continued text, so each line is written alone.
  const lines: Run[][] = [[]];
  for (const run of runs) {
    for (const [index, text] of printable(run.text).split('\n').entries()) {
      if (index > 0) lines.push([]);
      if (text) lines.at(-1)?.push({ ...run, text });
    }
  }
  for (const line of lines) {
    pdf.x = left;
    if (line.length === 0) pdf.moveDown();
    for (const [index, { text, bold, italic, strike, code, link }] of line.entries()) {
      const fixed = code && line.length === 1 && /^[ -~]*$/.test(text);
      pdf.font(fixed ? 'Courier' : bold ? 'bold' : 'regular').fillColor(link ? '#1264a3' : code ? FAINT : ink);
      const style = {
        oblique: italic ?? false,
        strike: strike ?? false,
        underline: link !== undefined,
        link: link ?? null,
      };
      pdf.text(text, { ...style, lineGap: 2, continued: index < line.length - 1 });
    }
  }
}

function table(pdf: Pdf, { rows, align }: Extract<Block, { kind: 'table' }>, left: number, width: number): void {
  const texts = rows.map((row) => row.map((runs) => printable(runs.map(({ text }) => text).join(''))));
  const padding = align.length > 8 ? 2 : 4;
  const size = align.length > 8 ? 7 : SIZE - 1;
  pdf.font('bold').fontSize(size);
  const wanted = align.map(
    (_side, column) =>
      texts.reduce((most, row) => Math.max(most, pdf.widthOfString(row[column] ?? '')), size) + 2 * padding + 2,
  );
  const widths = share(wanted, width);

  for (const [index, row] of texts.entries()) {
    pdf.font(index === 0 ? 'bold' : 'regular');
    const inner = (column: number): number => Math.max(size, (widths[column] ?? 0) - 2 * padding);
    const height =
      Math.max(...row.map((text, column) => pdf.heightOfString(text || ' ', { width: inner(column) }))) + 2 * padding;
    if (height > pdf.page.maxY() - MARGIN) {
      // Too tall for a page, so its cells flow as paragraphs and nothing is cut off.
      for (const text of row) write(pdf, [{ text }], left, INK);
      continue;
    }
    if (pdf.y + height > pdf.page.maxY()) pdf.addPage();
    const top = pdf.y;
    let x = left;
    for (const [column, text] of row.entries()) {
      pdf
        .rect(x, top, widths[column] ?? 0, height)
        .lineWidth(0.5)
        .fillAndStroke(index === 0 ? SHADE : 'white', LINES);
      pdf.fillColor(INK).text(text, x + padding, top + padding, { width: inner(column), align: align[column] });
      x += widths[column] ?? 0;
    }
    pdf.y = top + height;
  }
  pdf.y += 4;
}

/** Narrow columns get what they want, and the wide ones share the rest. */
function share(wanted: number[], width: number): number[] {
  let left = width;
  let cap = width;
  for (const [index, want] of wanted.toSorted((a, b) => a - b).entries()) {
    cap = left / (wanted.length - index);
    if (want > cap) break;
    left -= want;
  }
  return wanted.map((want) => Math.min(want, cap));
}
