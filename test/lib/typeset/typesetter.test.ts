import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { type Line, type Span, Typesetter } from '../../../src/lib/typeset/typesetter.ts';
import { withoutSystemFonts } from '../../support/system-fonts.ts';

const clustersOf = (line: Line<Span>) => line.pieces.flatMap(({ clusters }) => clusters);
const set = (text: string) => clustersOf(new Typesetter().line([{ text }]));
const leftToRight = (line: Line<Span>) =>
  clustersOf(line)
    .map(({ text }) => text)
    .join('');
const glyphsOf = (text: string) => set(text).flatMap(({ glyphs }) => glyphs.map(({ id }) => id));

function missingFrom(text: string): string[] {
  const type = new Typesetter();
  type.line([{ text }, { text, bold: true }]);
  return type.missing;
}

describe('with none of the system’s fonts', () => {
  let folder = '';
  const useFolder = () => (process.env.ERRAND_FONTS = folder = mkdtempSync(join(tmpdir(), 'errand-fonts-')));
  afterEach(() => {
    delete process.env.ERRAND_FONTS;
    rmSync(folder, { recursive: true });
  });

  test('Errand’s own have the European scripts, Vietnamese, Hindi, Chinese and Japanese', () => {
    useFolder();
    expect(missingFrom(`Łódź Şişli dağ Ελλάδα Київ ${'Nguyễn'.normalize('NFD')} हिन्दी 复盘 かな ↑↓–≤\u200B`)).toEqual(
      [],
    );
  });

  test('the rest is named, and a damaged font is passed over', () => {
    writeFileSync(join(useFolder(), 'torn.ttf'), 'ttcf and no more');
    expect(missingFrom('a 한 ש ع ไ 🎉 한')).toEqual(['한', 'ש', 'ع', 'ไ', '🎉']);
  });

  (withoutSystemFonts ? test.skip : test)('a font that is put in the folder is used', () => {
    copyFileSync('/usr/share/fonts/truetype/noto/NotoSansThai-Regular.ttf', join(useFolder(), 'THAI.TTF'));
    expect(missingFrom('ไทย ש')).toEqual(['ש']);
  });
});

test('a Hindi vowel goes before its consonant, straight after Latin letters too', () => {
  const [ka] = glyphsOf('क');
  expect(glyphsOf('कि').indexOf(ka ?? 0)).toBe(1);
  expect(glyphsOf('DINकि').slice(3)).toEqual(glyphsOf('कि'));
});

(withoutSystemFonts ? describe.skip : describe)('with Noto’s fonts', () => {
  test('each script is drawn', () => {
    expect(missingFrom('한국어 ภาษาไทย שָׁלוֹם مُحَمَّد می‌خواهم বাংলা தமிழ் አማርኛ ქართული Հայերեն ខ្មែរ မြန်မာ 𝛼')).toEqual([]);
  });

  test.each(['🎉', '👩‍👩‍👧', '👍🏽', '🇵🇱', '1️⃣', '⚠️'])('%s is one picture, about as tall as the text', (emoji) => {
    const pictures = set(emoji).flatMap((cluster) => cluster.face.pictures(cluster));
    expect(pictures.map(({ height }) => Math.round(height / 1000))).toEqual([1]);
  });

  test.each([
    ['אבג DIN 0.93!', '!DIN 0.93 גבא'],
    ['see אבג דה, ok', 'see הד גבא, ok'],
    ['אב 🎉 גד', 'דג 🎉 בא'],
  ])('"%s" runs the way of its letters', (text, seen) => {
    expect(leftToRight(new Typesetter().line([{ text }]))).toBe(seen);
  });

  test('Arabic letters join, across a change of style too, and brackets turn round', () => {
    expect(new Set([...glyphsOf('ععع'), ...glyphsOf('ع')]).size).toBe(4);
    const styled = clustersOf(new Typesetter().line([{ text: 'ع' }, { text: 'عع', bold: true }]));
    expect(styled.flatMap(({ glyphs }) => glyphs.map(({ id }) => id))).toEqual(glyphsOf('ععع'));
    expect(glyphsOf('ع (ع)')[0]).toBe(glyphsOf('(')[0]);
  });

  test('Thai breaks between its words', () => {
    const lines = new Typesetter().lines([{ text: 'ภาษาไทยภาษาไทย' }], 3000);
    expect([...lines].map(leftToRight)).toEqual(['ภาษา', 'ไทย', 'ภาษา', 'ไทย']);
  });

  test('wrapping loses no character and overruns no line', async () => {
    const word = fc.constantFrom(
      'Łódź',
      'x'.repeat(30),
      '复盘，',
      'ไทย',
      'שלום',
      'مرحبا',
      'कि',
      '🎉',
      ' ',
      '(1.5)',
      '\u0301',
    );
    const spans = fc.array(fc.record({ text: word, bold: fc.boolean() }), { maxLength: 30 });
    const letters = (text: string) => [...text.replaceAll(' ', '')].sort();
    const type = new Typesetter();
    await fc.assert(
      fc.asyncProperty(spans, fc.integer({ min: 3000, max: 20_000 }), async (given, room) => {
        const lines = [...type.lines(given, room)];
        expect(letters(lines.map(leftToRight).join(''))).toEqual(letters(given.map(({ text }) => text).join('')));
        expect(Math.max(...lines.map(({ width }) => width))).toBeLessThanOrEqual(room);
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});
