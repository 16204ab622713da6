import { existsSync } from 'node:fs';

const NEEDED = [
  'truetype/noto/NotoSansArabic-Regular.ttf',
  'truetype/noto/NotoColorEmoji.ttf',
  'opentype/noto/NotoSansCJK-Regular.ttc',
];

export const withoutSystemFonts =
  !NEEDED.every((file) => existsSync(`/usr/share/fonts/${file}`)) && !process.env.ERRAND_TEST_SKIP_NOTHING;
if (withoutSystemFonts)
  process.stderr.write(
    'Skipped: tests of scripts. Install fonts-noto-core, fonts-noto-cjk and fonts-noto-color-emoji.\n',
  );
