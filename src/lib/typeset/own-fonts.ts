import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** What a thread that sets type may hold beyond any job's budget, for a system's Korean and emoji fonts. */
export const FONT_MEGABYTES = 32;
const NOTO_SANS = '@expo-google-fonts/noto-sans';
const NOTO_SANS_SC = '@embedpdf/fonts-sc';

/** The build copies these out of their packages, which hold many more weights, into dist/fonts. */
export const OWN_FONT_FILES = {
  latin: [NOTO_SANS, '400Regular/NotoSans_400Regular.ttf'],
  latinBold: [NOTO_SANS, '700Bold/NotoSans_700Bold.ttf'],
  latinLicence: [NOTO_SANS, 'LICENSE_FONT'],
  chinese: [NOTO_SANS_SC, 'fonts/NotoSansHans-Regular.otf'],
  chineseBold: [NOTO_SANS_SC, 'fonts/NotoSansHans-Bold.otf'],
  chineseLicence: [NOTO_SANS_SC, 'LICENSE'],
} as const;
export type OwnFont = keyof typeof OWN_FONT_FILES;

export function pathInPackage(font: OwnFont): string {
  const [name, file] = OWN_FONT_FILES[font];
  const entry = dirname(createRequire(import.meta.url).resolve(name));
  return join(name === NOTO_SANS_SC ? dirname(entry) : entry, file);
}

export function ownFontPath(font: OwnFont): string {
  if (import.meta.url.endsWith('.ts')) return pathInPackage(font);
  return fileURLToPath(new URL(`../../../fonts/${basename(OWN_FONT_FILES[font][1])}`, import.meta.url));
}
