import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { type FontFile, hasCharacter, readFontFile } from './font-file.ts';

const BLOCK = 128;
/** A font that has such letters but no rules for them would draw them apart, or in the wrong order. */
const NEEDS_SHAPING = /[\u0620-\u074F\u0900-\u0DFF\u0F00-\u109F\u1780-\u18AF]/;

function fontFolders(): string[] {
  const { ERRAND_FONTS: chosen, WINDIR: windows = 'C:\\Windows' } = process.env;
  if (chosen) return chosen.split(delimiter);
  if (process.platform === 'win32') return [join(windows, 'Fonts')];
  if (process.platform === 'darwin')
    return ['/System/Library/Fonts', '/Library/Fonts', join(homedir(), 'Library/Fonts')];
  return [
    '/usr/share/fonts',
    '/usr/local/share/fonts',
    join(homedir(), '.local/share/fonts'),
    join(homedir(), '.fonts'),
  ];
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

export function findSystemFonts(): FontFile[] {
  return fontFolders()
    .flatMap(filesIn)
    .filter((path) => /\.[ot]t[fc]$/i.test(path))
    .sort()
    .flatMap((path) => readFontFile(path) ?? []);
}

/** Those that have all these letters, the best first: plain, like Errand's own, and made for that script. */
export function fontsWith(fonts: FontFile[], letters: string): FontFile[] {
  const codes = [...letters].map((letter) => letter.codePointAt(0) ?? 0);
  const first = (codes[0] ?? 0) - ((codes[0] ?? 0) % BLOCK);
  const block = Array.from({ length: BLOCK }, (_, at) => first + at);
  return fonts
    .filter((font) => codes.every((code) => hasCharacter(font, code)) && (font.shapes || !NEEDS_SHAPING.test(letters)))
    .map((font) => ({
      font,
      foreign: Number(!basename(font.path).startsWith('NotoSans')),
      neighbours: block.filter((code) => hasCharacter(font, code)).length,
    }))
    .sort((a, b) => a.font.unusualness - b.font.unusualness || a.foreign - b.foreign || b.neighbours - a.neighbours)
    .map(({ font }) => font);
}
