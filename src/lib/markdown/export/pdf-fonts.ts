// PDFKit can embed only what it has shaped itself, in one font and one direction. So each cluster that is used becomes
// a glyph of a Type 3 font, made from its outline, and mapped back to its text for search and copying.
import { deflateSync } from 'node:zlib';
import { type Cluster, EM, type Typeface } from '../../typeset/typeface.ts';

const CODES = 256;
/** Code 32 is a space to every reader, and some pass over those below it. */
const FIRST_CODE = 33;
const THICKENING = 35;
const OPERATORS = { M: 'm', L: 'l', C: 'c', Z: 'h' };
/** A longer mapping is not allowed. */
const MAX_TEXT_UNITS = 256;

interface Type3Font {
  name: string;
  dictionary: PDFKit.PDFKitReference;
  glyphs: PdfGlyph[];
}

export interface PdfGlyph {
  font: Type3Font;
  code: number;
  width: number;
  text: string;
  drawing: PDFKit.PDFKitReference;
}

export class PdfFonts {
  readonly #pdf: PDFKit.PDFDocument;
  readonly #all: Type3Font[] = [];
  readonly #byFace = new Map<Typeface, { glyphs: Map<string, PdfGlyph>; open?: Type3Font }>();

  constructor(pdf: PDFKit.PDFDocument) {
    this.#pdf = pdf;
  }

  /** Also makes its font known to the current page. */
  glyphFor(cluster: Cluster, thickened: boolean, rightToLeft: boolean): PdfGlyph {
    const own = this.#byFace.get(cluster.face) ?? { glyphs: new Map<string, PdfGlyph>(), open: undefined };
    this.#byFace.set(cluster.face, own);
    // Readers turn a right-to-left line round character by character.
    const text = rightToLeft ? [...cluster.text].reverse().join('') : cluster.text;
    const key = `${Number(thickened)}${cluster.glyphs.map(({ id, x, y }) => `${id},${x},${y}`)} ${text}`;
    let glyph = own.glyphs.get(key);
    if (!glyph) {
      if (!own.open || FIRST_CODE + own.open.glyphs.length === CODES) own.open = this.#newFont();
      const { open: font } = own;
      const drawing = this.#stream(drawingOf(cluster, thickened));
      glyph = { font, code: FIRST_CODE + font.glyphs.length, width: cluster.advance, text, drawing };
      font.glyphs.push(glyph);
      own.glyphs.set(key, glyph);
    }
    this.#pdf.page.fonts[glyph.font.name] = glyph.font.dictionary;
    return glyph;
  }

  /** Call it before the document ends. */
  finish(): void {
    for (const { name, dictionary, glyphs } of this.#all) {
      Object.assign(dictionary.data, {
        Type: 'Font',
        Subtype: 'Type3',
        Name: name,
        FontBBox: [0, 0, 0, 0],
        FontMatrix: [1 / EM, 0, 0, 1 / EM, 0, 0],
        FirstChar: FIRST_CODE,
        LastChar: FIRST_CODE + glyphs.length - 1,
        Widths: glyphs.map(({ width }) => width),
        Encoding: { Differences: [FIRST_CODE, ...glyphs.map(({ code }) => `g${code}`)] },
        CharProcs: Object.fromEntries(glyphs.map(({ code, drawing }) => [`g${code}`, drawing])),
        ToUnicode: this.#stream(textMap(glyphs)),
      });
      dictionary.end(undefined);
    }
  }

  #newFont(): Type3Font {
    const font = { name: `T${this.#all.length}`, dictionary: this.#pdf.ref({}), glyphs: [] };
    this.#all.push(font);
    return font;
  }

  #stream(content: string): PDFKit.PDFKitReference {
    const stream = this.#pdf.ref({ Filter: 'FlateDecode' });
    // Packed by PDFKit, each would hold on to a buffer of 16 KB, and a Chinese text has thousands.
    stream.end(deflateSync(content, { chunkSize: 512 }));
    return stream;
  }
}

function drawingOf(cluster: Cluster, thickened: boolean): string {
  const steps = cluster.face.outline(cluster);
  const [low, high] = [
    [0, 0],
    [0, 0],
  ];
  for (const { points } of steps) {
    for (const [at, value] of points.entries()) {
      low[at % 2] = Math.min(low[at % 2] ?? 0, Math.floor(value) - THICKENING);
      high[at % 2] = Math.max(high[at % 2] ?? 0, Math.ceil(value) + THICKENING);
    }
  }
  const path = steps.map(({ type, points }) => [...points.map(Math.round), OPERATORS[type]].join(' '));
  const paint = thickened ? [`${THICKENING} w 1 j`, ...path, 'B'] : [...path, 'f'];
  return [`${cluster.advance} 0 ${[...low, ...high].join(' ')} d1`, ...(path.length > 0 ? paint : [])].join('\n');
}

function textMap(glyphs: PdfGlyph[]): string {
  const entries = glyphs.map(({ code, text }) => {
    const units = Buffer.from(text.slice(0, MAX_TEXT_UNITS), 'utf16le').swap16().toString('hex');
    return `1 beginbfchar <${code.toString(16)}> <${units}> endbfchar`;
  });
  return [
    '/CIDInit /ProcSet findresource begin 12 dict begin begincmap',
    '/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def',
    '/CMapName /Adobe-Identity-UCS def /CMapType 2 def',
    '1 begincodespacerange <00> <ff> endcodespacerange',
    ...entries,
    'endcmap CMapName currentdict /CMap defineresource pop end end',
  ].join('\n');
}
