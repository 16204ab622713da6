// The parts that make a body of paragraphs a DOCX file.
import { zipSync } from 'fflate';

/** In twentieths of a point. */
export const INDENT = 420;
export const LIST_LEVELS = 9;

export interface NumberedList {
  level: number;
  start: number;
}

interface WordDocument {
  title: string;
  body: string;
  /** The body refers to these as `link1`, `link2` and so on. */
  links: string[];
  /** The body refers to these by number, from 2. */
  lists: NumberedList[];
}

const SCHEMAS = 'http://schemas.openxmlformats.org';
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const NAMESPACES = `xmlns:w="${SCHEMAS}/wordprocessingml/2006/main" xmlns:r="${RELATIONS}"`;
const TYPES = 'application/vnd.openxmlformats';
const A4 =
  '<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="708" w:footer="708" w:gutter="0"/></w:sectPr>';
/** In half points. */
const HEADING_SIZES = [32, 26, 24, 22, 22, 22];
const BULLETS = '●○■';
/** Without this, Word opens the file as one from 2007. */
const SETTINGS =
  '<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>';

export function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

export function packWord({ title, body, links, lists }: WordDocument): Uint8Array {
  const own = { styles: styles(), numbering: numbering(lists), settings: SETTINGS };
  const names = Object.keys(own);
  const override = (part: string, type: string): string =>
    `<Override PartName="/${part}.xml" ContentType="${TYPES}-${type}+xml"/>`;
  const parts = {
    '[Content_Types].xml': [
      `<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
      `<Default Extension="rels" ContentType="${TYPES}-package.relationships+xml"/>`,
      '<Default Extension="xml" ContentType="application/xml"/>',
      override('docProps/core', 'package.core-properties'),
      override('word/document', 'officedocument.wordprocessingml.document.main'),
      ...names.map((name) => override(`word/${name}`, `officedocument.wordprocessingml.${name}`)),
      '</Types>',
    ].join(''),
    '_rels/.rels': relationships([
      `Id="document" Type="${RELATIONS}/officeDocument" Target="word/document.xml"`,
      `Id="core" Type="${SCHEMAS}/package/2006/relationships/metadata/core-properties" Target="docProps/core.xml"`,
    ]),
    'docProps/core.xml': [
      `<cp:coreProperties xmlns:cp="${SCHEMAS}/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/">`,
      `<dc:title>${escaped(title)}</dc:title><dc:creator>Errand</dc:creator></cp:coreProperties>`,
    ].join(''),
    'word/_rels/document.xml.rels': relationships([
      ...names.map((name) => `Id="${name}" Type="${RELATIONS}/${name}" Target="${name}.xml"`),
      ...links.map(
        (link, at) =>
          `Id="link${at + 1}" Type="${RELATIONS}/hyperlink" Target="${escaped(link)}" TargetMode="External"`,
      ),
    ]),
    'word/document.xml': root('document', `<w:body>${body}${A4}</w:body>`),
    ...Object.fromEntries(Object.entries(own).map(([name, content]) => [`word/${name}.xml`, root(name, content)])),
  };
  const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
  return zipSync(
    Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, Buffer.from(declaration + xml)])),
  );
}

function root(name: string, content: string): string {
  return `<w:${name} ${NAMESPACES}>${content}</w:${name}>`;
}

function relationships(attributes: string[]): string {
  const each = attributes.map((own) => `<Relationship ${own}/>`).join('');
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${each}</Relationships>`;
}

function styles(): string {
  const style = (type: string, id: string, name: string, content: string): string =>
    `<w:style w:type="${type}" w:styleId="${id}"><w:name w:val="${name}"/>${content}</w:style>`;
  const headings = HEADING_SIZES.map((size, at) => {
    const paragraph = `<w:pPr><w:keepNext/><w:spacing w:before="240" w:after="120"/><w:outlineLvl w:val="${at}"/></w:pPr>`;
    const run = `<w:rPr><w:color w:val="2E74B5"/><w:sz w:val="${size}"/></w:rPr>`;
    const family = '<w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>';
    return style('paragraph', `Heading${at + 1}`, `heading ${at + 1}`, family + paragraph + run);
  });
  const sides = ['top', 'left', 'bottom', 'right'];
  const borders = [...sides, 'insideH', 'insideV'].map((side) => `<w:${side} w:val="single" w:sz="4" w:color="auto"/>`);
  const margins = sides.map((side, at) => `<w:${side} w:w="${at % 2 ? 80 : 40}" w:type="dxa"/>`);
  const grid = `<w:tblBorders>${borders.join('')}</w:tblBorders><w:tblCellMar>${margins.join('')}</w:tblCellMar>`;
  return [
    '<w:docDefaults><w:rPrDefault><w:rPr>',
    '<w:rFonts w:ascii="Calibri" w:hAnsi="Calibri" w:eastAsia="Microsoft YaHei"/><w:sz w:val="22"/>',
    '</w:rPr></w:rPrDefault><w:pPrDefault><w:pPr><w:spacing w:after="120"/></w:pPr></w:pPrDefault></w:docDefaults>',
    '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>',
    ...headings,
    style('paragraph', 'TableText', 'Table Text', '<w:basedOn w:val="Normal"/><w:pPr><w:spacing w:after="0"/></w:pPr>'),
    style('character', 'Hyperlink', 'Hyperlink', '<w:rPr><w:color w:val="0563C1"/><w:u w:val="single"/></w:rPr>'),
    style('table', 'TableGrid', 'Table Grid', `<w:tblPr>${grid}</w:tblPr>`),
  ].join('');
}

function numbering(lists: NumberedList[]): string {
  const shape = (id: number, format: string, mark: (level: number) => string): string => {
    const levels = Array.from({ length: LIST_LEVELS }, (_unused, at) => {
      const look = `<w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${mark(at)}"/><w:lvlJc w:val="left"/>`;
      return `<w:lvl w:ilvl="${at}">${look}<w:pPr><w:ind w:left="${INDENT * (at + 1)}" w:hanging="${INDENT}"/></w:pPr></w:lvl>`;
    });
    return `<w:abstractNum w:abstractNumId="${id}">${levels.join('')}</w:abstractNum>`;
  };
  const list = (id: number, shapeId: number, overrides = ''): string =>
    `<w:num w:numId="${id}"><w:abstractNumId w:val="${shapeId}"/>${overrides}</w:num>`;
  return [
    shape(1, 'bullet', (level) => BULLETS.charAt(level % BULLETS.length)),
    shape(2, 'decimal', (level) => `%${level + 1}.`),
    list(1, 1),
    ...lists.map(({ level, start }, at) =>
      list(at + 2, 2, `<w:lvlOverride w:ilvl="${level}"><w:startOverride w:val="${start}"/></w:lvlOverride>`),
    ),
  ].join('');
}
