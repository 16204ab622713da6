// The XML is written as text: a library's tree of objects takes hundreds of megabytes for a long table or list.
import { type Directions, directionsOf } from '../../typeset/direction.ts';
import type { Block, Run } from './blocks.ts';
import { escaped, INDENT, LIST_LEVELS, type NumberedList, packWord } from './word-package.ts';

/** In twentieths of a point. */
const TEXT_WIDTH = 9000;
const SHADED = '<w:shd w:val="clear" w:color="auto" w:fill="F2F2F2"/>';
const CODE_FONT = '<w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/>';
const RULE = '<w:pBdr><w:bottom w:val="single" w:sz="6" w:space="1" w:color="auto"/></w:pBdr>';

export function writeWord(title: string, blocks: Block[]): Uint8Array {
  const writer = new BodyWriter();
  const body = blocks.map((block) => writer.draw(block)).join('');
  return packWord({ title, body, links: [...writer.links.keys()], lists: writer.lists });
}

type DirectedRun = Run & { rightToLeft?: boolean };

/** Word takes the direction of punctuation from its run, so each run must go one way. */
function byDirection(runs: Run[], { levelAt }: Directions): DirectedRun[] {
  let offset = 0;
  return runs.flatMap((run) => {
    const pieces: DirectedRun[] = [];
    const isLeftward = (at: number): boolean => levelAt(offset + at) % 2 === 1;
    for (let from = 0, to = 1; to <= run.text.length; to++) {
      if (to < run.text.length && isLeftward(to) === isLeftward(from)) continue;
      pieces.push({ ...run, text: run.text.slice(from, to), rightToLeft: isLeftward(from) });
      from = to;
    }
    offset += run.text.length;
    return pieces;
  });
}

/** Word wants the properties of a paragraph and of a run in the order in which they are written here. */
class BodyWriter {
  /** Each address with its place, counted from 1. */
  readonly links = new Map<string, number>();
  /** Each numbered list has its own definition, or Word would count on from the one before. */
  readonly lists: NumberedList[] = [];
  readonly #openLists = new Map<number, number>();

  draw(block: Block): string {
    const indent = block.depth > 0 ? `<w:ind w:left="${block.depth * INDENT}"/>` : '';
    switch (block.kind) {
      case 'rule':
        return this.#paragraph(RULE, []);
      case 'heading':
        return this.#paragraph(`<w:pStyle w:val="Heading${block.level}"/>`, block.runs);
      case 'code':
        return this.#paragraph(SHADED, [{ text: block.text, code: true }], indent);
      case 'table':
        // Two tables with nothing between them would become one.
        return `${this.#table(block)}<w:p/>`;
      case 'paragraph': {
        const { marker } = block;
        const runs = block.quoted ? block.runs.map((run) => ({ ...run, italic: true })) : block.runs;
        if (!marker) return this.#paragraph('', runs, indent);
        const level = Math.min(block.depth, LIST_LEVELS) - 1;
        const list = marker.kind === 'bullet' ? 1 : this.#listFor(level, marker);
        return this.#paragraph(`<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="${list}"/></w:numPr>`, runs);
      }
    }
  }

  #listFor(level: number, { value, start }: { value: number; start: number }): number {
    // The bullets are list 1.
    if (value === start) this.#openLists.set(level, this.lists.push({ level, start }) + 1);
    return this.#openLists.get(level) ?? 1;
  }

  #table({ rows, align }: Extract<Block, { kind: 'table' }>): string {
    const cell = (runs: Run[], column: number, isHeader: boolean): string => {
      const side = align[column] === 'left' ? '' : `<w:jc w:val="${align[column]}"/>`;
      const shown = isHeader ? runs.map((run) => ({ ...run, bold: true })) : runs;
      const paragraph = this.#paragraph(`<w:pStyle w:val="TableText"/>`, shown, side);
      return `<w:tc>${isHeader ? `<w:tcPr>${SHADED}</w:tcPr>` : ''}${paragraph}</w:tc>`;
    };
    const lines = rows.map((row, index) => {
      const cells = row.map((runs, column) => cell(runs, column, index === 0));
      return ['<w:tr>', index === 0 ? '<w:trPr><w:tblHeader/></w:trPr>' : '', ...cells, '</w:tr>'].join('');
    });
    const properties = `<w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblW w:w="${TEXT_WIDTH}" w:type="dxa"/></w:tblPr>`;
    const columns = `<w:gridCol w:w="${Math.floor(TEXT_WIDTH / align.length)}"/>`.repeat(align.length);
    return `<w:tbl>${properties}<w:tblGrid>${columns}</w:tblGrid>${lines.join('')}</w:tbl>`;
  }

  /** The direction goes between `style` and `layout`. Code runs left to right, whatever it starts with. */
  #paragraph(style: string, runs: Run[], layout = ''): string {
    const directions = directionsOf(runs.map(({ text }) => text).join(''));
    const properties = style + (directions.rightToLeft && style !== SHADED ? '<w:bidi/>' : '') + layout;
    const opening = properties ? `<w:p><w:pPr>${properties}</w:pPr>` : '<w:p>';
    return [opening, ...byDirection(runs, directions).map((run) => this.#run(run)), '</w:p>'].join('');
  }

  #run({ text, bold, italic, strike, code, link, rightToLeft }: DirectedRun): string {
    const styles = [link && '<w:rStyle w:val="Hyperlink"/>', code && CODE_FONT];
    // Right-to-left text has a bold and an italic of its own.
    if (bold) styles.push(rightToLeft ? '<w:b/><w:bCs/>' : '<w:b/>');
    if (italic) styles.push(rightToLeft ? '<w:i/><w:iCs/>' : '<w:i/>');
    const style = [...styles, strike && '<w:strike/>', rightToLeft && '<w:rtl/>'].filter(Boolean).join('');
    const lines = text.split('\n').map((line) => `<w:t xml:space="preserve">${escaped(line)}</w:t>`);
    const run = `<w:r>${style && `<w:rPr>${style}</w:rPr>`}${lines.join('<w:br/>')}</w:r>`;
    if (!link) return run;
    if (!this.links.has(link)) this.links.set(link, this.links.size + 1);
    return `<w:hyperlink r:id="link${this.links.get(link)}">${run}</w:hyperlink>`;
  }
}
