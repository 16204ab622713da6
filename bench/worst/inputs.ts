// Files and drafts that are just within their stated limits, or that unpack to far more.
import { crc32, deflateRawSync, deflateSync } from 'node:zlib';
import { MAX_DRAFT_LENGTH } from '../../servers/drafts/contract/draft.ts';

/** As many pieces as fit in `length` characters, each made from its number. */
export function filled(length: number, piece: (number: number) => string, opening = ''): string {
  const pieces = [opening];
  for (let number = 0, left = length - opening.length; ; number++) {
    const next = piece(number);
    left -= next.length;
    if (left < 0) return pieces.join('');
    pieces.push(next);
  }
}

const DUES = ['every Monday at 9am', 'next Friday at 3pm', '2031-01-15 10:30', 'every month on the last day'];

export function todoCsv(): Buffer {
  const rows = Array.from({ length: 10_000 }, (_, at) => {
    const due = DUES[at % DUES.length]?.replace(/\d(?=am|pm)/, (hour) => `${hour}:${10 + (at % 47)}`);
    return `Check ticket ${at},${'Some words. '.repeat(11)},${due},high,"ops, q${at % 4}"`;
  });
  return Buffer.from(['Title,Description,Due,Priority,Tags', ...rows].join('\n'));
}

const draft = (piece: (number: number) => string, opening = ''): string =>
  filled(MAX_DRAFT_LENGTH - 10, piece, `# Notes\n\n${opening}`);

export const DRAFTS: Record<string, () => string> = {
  prose: () =>
    draft((at) => `Run ${at} of **the model** did well, and [its log](https://example.com/${at}) says why.\n\n`),
  'one Chinese paragraph': () => draft((at) => String.fromCodePoint(0x4e00 + ((at * 7) % 6000))),
  'a table': () => draft((at) => `|${at % 90}|b|c|d|\n`, '|a|b|c|d|\n|-|-|-|-|\n'),
  'short lines': () => draft((at) => `- ${at.toString(36)}\n`),
  'open marks': () => draft((at) => `${['*a ', '[b ', '_c ', '`` ', '<d '][at % 5]}${at % 700 === 699 ? '\n\n' : ''}`),
};

function zip(files: Record<string, string | Buffer>): Buffer {
  const [entries, directory]: [Buffer[], Buffer[]] = [[], []];
  let offset = 0;
  for (const [name, content] of Object.entries(files)) {
    const packed = deflateRawSync(content);
    const fields = Buffer.alloc(26);
    fields.writeUInt16LE(20, 0);
    fields.writeUInt16LE(8, 4);
    fields.writeUInt32LE(crc32(content), 10);
    fields.writeUInt32LE(packed.length, 14);
    fields.writeUInt32LE(Buffer.byteLength(content), 18);
    fields.writeUInt16LE(name.length, 22);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(offset, 10);
    directory.push(Buffer.concat([Buffer.from('PK\x01\x02\x14\0'), fields, place, Buffer.from(name)]));
    entries.push(Buffer.concat([Buffer.from('PK\x03\x04'), fields, Buffer.from(name), packed]));
    offset += entries.at(-1)?.length ?? 0;
  }
  const end = Buffer.concat([Buffer.from('PK\x05\x06'), Buffer.alloc(18)]);
  end.writeUInt16LE(entries.length, 8);
  end.writeUInt16LE(entries.length, 10);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(offset, 16);
  return Buffer.concat([...entries, ...directory, end]);
}

/** One short paragraph, over and over, that unpacks to this many megabytes. */
export function docx(megabytes: number, words = 'A few words.'): Buffer {
  const paragraph = `<w:p><w:pPr><w:jc w:val="left"/></w:pPr><w:r><w:rPr><w:b/></w:rPr><w:t>${words}</w:t></w:r></w:p>`;
  const namespace = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
  const body = paragraph.repeat((megabytes * 1e6) / paragraph.length);
  return zip({ 'word/document.xml': `<w:document xmlns:w="${namespace}"><w:body>${body}</w:body></w:document>` });
}

/** Every page draws the same packed content. */
export function pdf(pages: number, content: string | Buffer, padding = 0): Buffer {
  const stream = (data: Buffer, filter: string): string =>
    `<</Length ${data.length}${filter}>>stream\n${data.toString('latin1')}\nendstream`;
  const page = '<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 3 0 R>>>>>>';
  const kids = Array.from({ length: pages }, (_, at) => `${at + 6} 0 R`);
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages}/Kids[${kids.join(' ')}]>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    stream(deflateSync(content), '/Filter/FlateDecode'),
    stream(Buffer.alloc(padding, 'x'), ''),
    ...kids.map(() => page),
  ];
  let text = '%PDF-1.4\n';
  const places = objects.map((object, at) => {
    const place = `${String(text.length).padStart(10, '0')} 00000 n \n`;
    text += `${at + 1} 0 obj\n${object}\nendobj\n`;
    return place;
  });
  const table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n${places.join('')}`;
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${text.length}\n%%EOF`;
  return Buffer.from(text + table + trailer, 'latin1');
}

export const PAGE_OF_TEXT = `BT /F 10 Tf 12 TL 50 800 Td ${'(A line of ordinary words on an ordinary page of a long book.) Tj T* '.repeat(50)} ET`;

const loss = (step: number): string => (2 / Math.log(step + 3)).toFixed(5);
const METRICS = Array.from({ length: 499 }, (_, at) => `m${at}_loss`);

export const RESULTS: Record<string, (megabytes: number) => string> = {
  'train.log': (megabytes) =>
    filled(megabytes * 1e6, (at) => `2026-10-19 12:00:00 step ${at} loss: ${loss(at)} auc: 0.71\n`),
  'trainer_state.json': (megabytes) =>
    `${filled(megabytes * 1e6 - 9, (at) => `{"step":${at},"loss":${loss(at)},"learning_rate":1e-4},`, '{"log_history":[')}{}]}`,
  'curves.csv': (megabytes) =>
    filled(megabytes * 1e6, (at) => `${at},${METRICS.map(() => loss(at)).join()}\n`, `step,${METRICS.join()}\n`),
  'runs.csv': () =>
    [
      `run,${METRICS.join()}`,
      ...Array.from({ length: 2000 }, (_, at) => `run-${at},${METRICS.map(() => loss(at)).join()}`),
    ].join('\n'),
};
