import { hideSecrets, merged, replaceSpans, type Span } from './secrets.ts';

export const PERSONAL_KINDS = ['email', 'phone', 'card', 'id', 'iban', 'ip'] as const;
export type PersonalKind = (typeof PERSONAL_KINDS)[number];

/** An IP address is more often a server's, and what an answer is about. */
export const USUAL_KINDS: PersonalKind[] = PERSONAL_KINDS.filter((kind) => kind !== 'ip');

interface Shape {
  kind: PersonalKind;
  pattern: RegExp;
  accepts?(value: string, before: string, after: string): boolean;
}

const NEARBY = 24;
const COUNTED = /param|byte|size|count\b|step|token|rows|flop|total|参数|字节|数量|总/i;
const FILE_ENDING = /\.(?:png|jpe?g|gif|svg|webp|js|ts|css|json|service)$/i;

/** Digits that are no part of a longer number, a decimal, a word or a path. */
function alone(shape: string): RegExp {
  return new RegExp(String.raw`(?<![\w+#]|\d\.|\w[/-])(?:${shape})(?!\w|[.-]\d)`, 'g');
}

function digitsOf(value: string): string {
  return value.replace(/\D/g, '');
}

function passesLuhn(value: string): boolean {
  const doubled = [...digitsOf(value)].reverse().map((digit, index) => Number(digit) * (1 + (index % 2)));
  return doubled.reduce((sum, number) => sum + (number > 9 ? number - 9 : number), 0) % 10 === 0;
}

function passesMod97(value: string): boolean {
  const compact = value.replaceAll(' ', '');
  const numbers = [...compact.slice(4), ...compact.slice(0, 4)].map((character) => Number.parseInt(character, 36));
  return BigInt(numbers.join('')) % 97n === 1n;
}

// Every repetition is bounded, and begins only at the edge of a word.
const SHAPES: Shape[] = [
  { kind: 'email', pattern: /<mailto:[^\s<>]{3,700}>/g },
  {
    kind: 'email',
    pattern: /(?<![\w.%+-])[\w.%+-]{1,64}@(?:[A-Za-z\d-]{1,63}\.){1,6}(?:[a-z]{2,24}|[A-Z]{2,24})\b/g,
    accepts: (value) => !value.startsWith('git@') && !FILE_ENDING.test(value),
  },
  { kind: 'phone', pattern: /<tel:[^<>]{3,80}>/g },
  {
    kind: 'phone',
    pattern: alone(String.raw`\+[1-9](?:[ .-]?\(?\d\)?){8,14}`),
    accepts: (value) => value.split('.').length !== 2,
  },
  {
    kind: 'phone',
    pattern: alone(String.raw`(?:1[ -])?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d(?:-\d{3}-|\.\d{3}\.))\d{4}`),
  },
  { kind: 'phone', pattern: alone(String.raw`0\d{2,3}-\d{7,8}|0[1-9]\d \d{4} \d{4}|0[1-9]\d{3} \d{6}`) },
  {
    kind: 'phone',
    pattern: alone(String.raw`1[3-9]\d(?:\d{8}|-\d{4}-\d{4}| \d{4} \d{4})`),
    // Thirteen billion parameters look like a Chinese mobile number.
    accepts: (_value, before, after) => !COUNTED.test(before) && !COUNTED.test(after.slice(0, 8)),
  },
  {
    kind: 'phone',
    pattern:
      /(?<=(?:\b(?:phone|tel|mobile|cell)|电话|手机)(?: number|号码?)?(?: is|是)?[":：. ]{1,4})\d(?:[ -]?\d){6,13}(?![\d:])/gi,
    accepts: (value) => !/^\d{4}-\d\d-\d\d/.test(value),
  },
  {
    kind: 'card',
    pattern: alone(String.raw`[2-6]\d{3}(?:[ -]?\d{4}){3}|62\d{17}|3[47]\d\d[ -]?\d{6}[ -]?\d{5}`),
    accepts: passesLuhn,
  },
  { kind: 'id', pattern: alone(String.raw`(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}`) },
  { kind: 'id', pattern: alone(String.raw`[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])\d{3}[\dXx]`) },
  { kind: 'iban', pattern: /\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b/g, accepts: passesMod97 },
  { kind: 'ip', pattern: alone(String.raw`(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)`) },
];

/** Most texts have neither, and cost one pass. */
const COULD_HOLD = /@|\d\d|\d\.\d/;

export function findPersonalData(text: string, kinds: readonly PersonalKind[]): Span[] {
  if (kinds.length === 0 || !COULD_HOLD.test(text)) return [];
  const spans: Span[] = [];
  for (const { kind, pattern, accepts } of SHAPES) {
    if (!kinds.includes(kind)) continue;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [start, end] = [match.index, pattern.lastIndex];
      const [before, after] = [text.slice(Math.max(0, start - NEARBY), start), text.slice(end, end + NEARBY)];
      if (accepts?.(match[0], before, after) ?? true) spans.push({ kind, start, end });
    }
  }
  return merged(spans);
}

/** Hides secrets, and personal data of these kinds except what also stands in `spared`. */
export function redact(text: string, kinds: readonly PersonalKind[], spared = ''): string {
  const safe = hideSecrets(text);
  const spans = findPersonalData(safe, kinds).filter(({ start, end }) => !spared.includes(safe.slice(start, end)));
  return replaceSpans(safe, spans, ({ kind }) => `[${kind}]`);
}
