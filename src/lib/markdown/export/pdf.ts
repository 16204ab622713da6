import { buffer } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import PDFDocument from 'pdfkit';
import { EM } from '../../typeset/typeface.ts';
import { type Line, Typesetter } from '../../typeset/typesetter.ts';
import type { Block, Run } from './blocks.ts';
import { FAINT, LINE_HEIGHT, type Look, PdfPen } from './pdf-pen.ts';

const MARGIN = 56;
const SIZE = 10.5;
const CODE_SIZE = 9;
const HEADING_SIZES = [19, 14.5, 12];
const INDENT = 20;
const MAX_DEPTH = 8;
const INK = '#1d1c1d';
const LINES = '#c8c8c8';
const SHADE = '#f2f2f2';

type Table = Extract<Block, { kind: 'table' }>;

/** With no file if there are characters that no font has. */
export async function writePdf(title: string, blocks: Block[]): Promise<{ file: Buffer } | { missing: string[] }> {
  const pdf = new PDFDocument({ size: 'A4', margin: MARGIN, info: { Title: title, Creator: 'Errand' } });
  const bytes = buffer(pdf);
  const writer = new PdfWriter(pdf);
  for (const block of blocks) {
    writer.draw(block);
    // Finished pages are packed and let go only when the stream gets a turn.
    await nextTurn();
  }
  writer.pen.finish();
  pdf.end();
  const [file, { missing }] = [await bytes, writer.type];
  return missing.length > 0 ? { missing } : { file };
}

class PdfWriter {
  readonly type = new Typesetter();
  readonly pen: PdfPen;
  readonly #pdf: PDFKit.PDFDocument;
  readonly #width: number;
  #y = MARGIN;

  constructor(pdf: PDFKit.PDFDocument) {
    this.#pdf = pdf;
    this.pen = new PdfPen(pdf);
    this.#width = pdf.page.width - 2 * MARGIN;
  }

  draw(block: Block): void {
    const indent = Math.min(block.depth, MAX_DEPTH) * INDENT;
    // A heading keeps its first lines with it.
    this.#makeRoom(block.kind === 'heading' ? 90 : 24);
    switch (block.kind) {
      case 'rule':
        this.#pdf.rect(MARGIN + indent, this.#y + 4, this.#width - indent, 0.5).fill(LINES);
        this.#y += 8;
        break;
      case 'heading':
        if (this.#y > MARGIN) this.#y += 8;
        this.#write(block.runs.map(bold), indent, { size: HEADING_SIZES[block.level - 1] ?? SIZE, ink: INK });
        break;
      case 'code':
        for (const text of block.text.split('\n')) this.#code(text, indent + 8);
        break;
      case 'table':
        this.#table(block, indent);
        break;
      case 'paragraph': {
        const { marker, runs, quoted } = block;
        const sign = marker && (marker.kind === 'number' ? `${marker.value}.` : '•');
        this.#write(runs, indent, { size: SIZE, ink: quoted ? FAINT : INK }, sign);
      }
    }
    this.#y += block.kind === 'paragraph' && block.marker ? 2 : 6;
  }

  #makeRoom(height: number): void {
    if (this.#y + height <= this.#pdf.page.maxY()) return;
    this.#pdf.addPage();
    this.#y = MARGIN;
  }

  *#lines(runs: Run[], width: number, size: number): Generator<Line<Run>> {
    for (const paragraph of splitAtBreaks(runs)) yield* this.type.lines(paragraph, (width * EM) / size);
  }

  /** A paragraph that runs right to left is indented from the right, and has its list's sign there. */
  #write(runs: Run[], indent: number, look: Look, sign?: string): void {
    let isFirst = true;
    for (const line of this.#lines(runs, this.#width - indent, look.size)) {
      this.#makeRoom(look.size * LINE_HEIGHT);
      const place = (part: Line<Run>, from: number): void => {
        const x = line.rightToLeft ? this.#width - from - pointsOf(part, look.size) : from;
        this.pen.draw(part, MARGIN + x, this.#y, look);
      };
      if (sign && isFirst) {
        const mark = this.type.line([{ text: line.rightToLeft ? `\u200F${sign}` : sign }]);
        place(mark, indent - 5 - pointsOf(mark, look.size));
      }
      place(line, indent);
      isFirst = false;
      this.#y += look.size * LINE_HEIGHT;
    }
  }

  /** Every reader has Courier, which keeps columns in line, but has little more than ASCII. */
  #code(text: string, indent: number): void {
    if (/[^ -~]/.test(text)) {
      this.#write([{ text, code: true }], indent, { size: CODE_SIZE, ink: FAINT });
      return;
    }
    const pdf = this.#pdf.font('Courier').fontSize(CODE_SIZE);
    const columns = Math.floor((this.#width - indent) / pdf.widthOfString(' '));
    for (const line of text.match(new RegExp(`.{1,${columns}}(?: |$)|.{${columns}}`, 'g')) ?? ['']) {
      this.#makeRoom(CODE_SIZE * LINE_HEIGHT);
      pdf.fillColor(FAINT).text(line, MARGIN + indent, this.#y + 4, { lineBreak: false });
      this.#y += CODE_SIZE * 1.3;
    }
  }

  #table({ rows: [header = [], ...body], align }: Table, indent: number): void {
    const rows = [header.map((runs) => runs.map(bold)), ...body];
    const padding = align.length > 8 ? 2 : 4;
    const look = { size: align.length > 8 ? 7 : SIZE - 1, ink: INK };
    const lineHeight = look.size * LINE_HEIGHT;
    const wanted = align.map((_side, column) => {
      let most = look.size;
      for (const row of rows)
        for (const line of this.#lines(row[column] ?? [], this.#width, look.size))
          most = Math.max(most, pointsOf(line, look.size));
      return most + 2 * padding + 2;
    });
    const widths = share(wanted, this.#width - indent);
    const inner = (column: number): number => Math.max(look.size, (widths[column] ?? 0) - 2 * padding);
    const mostLines = Math.floor((this.#pdf.page.maxY() - MARGIN - padding) / lineHeight);

    for (const [index, row] of rows.entries()) {
      const cells = row.map((runs, column) => firstOf(this.#lines(runs, inner(column), look.size), mostLines + 1));
      const lineCount = Math.max(...cells.map((lines) => lines.length));
      if (lineCount > mostLines) {
        // Too tall for a page, so its cells flow as paragraphs and nothing is cut off.
        for (const runs of row) this.#write(runs, indent, look);
        continue;
      }
      const height = lineCount * lineHeight + padding;
      this.#makeRoom(height);
      let x = MARGIN + indent;
      for (const [column, lines] of cells.entries()) {
        this.#pdf
          .rect(x, this.#y, widths[column] ?? 0, height)
          .lineWidth(0.5)
          .fillAndStroke(index === 0 ? SHADE : 'white', LINES);
        for (const [at, line] of lines.entries()) {
          const shift = { left: line.rightToLeft ? 1 : 0, center: 0.5, right: 1 }[align[column] ?? 'left'];
          const left = x + padding + shift * (inner(column) - pointsOf(line, look.size));
          this.pen.draw(line, left, this.#y + padding / 2 + at * lineHeight, look);
        }
        x += widths[column] ?? 0;
      }
      this.#y += height;
    }
    this.#y += 4;
  }
}

function bold(run: Run): Run {
  return { ...run, bold: true };
}

function pointsOf({ width }: Line<Run>, size: number): number {
  return (width * size) / EM;
}

function firstOf<Item>(items: Iterable<Item>, count: number): Item[] {
  const first: Item[] = [];
  for (const item of items) if (first.push(item) === count) break;
  return first;
}

function* splitAtBreaks(runs: Run[]): Generator<Run[]> {
  let paragraph: Run[] = [];
  for (const run of runs) {
    for (const [index, text] of run.text
      .replaceAll('\t', ' ')
      .split(/[\n\u2028\u2029]/)
      .entries()) {
      if (index > 0) {
        yield paragraph;
        paragraph = [];
      }
      if (text) paragraph.push({ ...run, text });
    }
  }
  yield paragraph;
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
