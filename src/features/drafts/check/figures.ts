/** A number as a text has it. */
export interface Figure {
  /** With its sign of percent or its unit. */
  written: string;
  /** Its digits alone, as `numbersIn` gives them. */
  digits: string;
  value: number;
  /** The value of its last digit. */
  step: number;
  unit: string;
  negative: boolean;
  start: number;
  end: number;
}

/** Not the digits of a name, such as ResNet-50, v2.1 or a commit. */
const NUMBER =
  /(?<![A-Za-z\d_@#])(?<![A-Za-z][-_/.](?!0\.))(?<!\d\.)(\d+(?:,\d{3}(?!\d)){0,6}(?:\.\d+)?|\.\d+)(e[-+]?\d+)?(?!\.?\d)(?: ?(%|percent\b|pp\b|个百分点|[×倍万亿]|(?:x|[kKMB]|ms|s|thousand|million|billion)\b|(?<=\.\d+ ?)(?:min(?:utes)?\b|h(?:ours)?\b|分钟|小时)))?(?:(?<=\.\d+)|(?![A-Za-z\d_]))/g;

/** What holds digits and measures nothing. */
const NOT_FIGURES = new RegExp(
  [
    String.raw`\]\((?:(?!\]\()[^)\s]){0,2000}\)`,
    String.raw`\b[a-z]{2,10}://[^\s)>\]]+`,
    String.raw`\[\^?S?\d{1,3}(?:[,，] ?\d{1,3}){0,20}\]`,
    String.raw`\b\d{4}[-/.]\d\d?[-/.]\d\d?(?:T[\d:.]+)?`,
    String.raw`\b\d\d?:\d\d(?::\d\d)?`,
    String.raw`\d{1,4} ?[年月日号]`,
    String.raw`^\s{0,20}(?:#{1,6} \d[\d.]{0,20}|\d{1,9}[.)]) `,
  ].join('|'),
  'g',
);

/** The line without markup, links, dates and times, which leave spaces. */
export function plainLine(line: string): string {
  return line
    .normalize('NFKC')
    .replace(NOT_FIGURES, ' ')
    .replace(/\\(?=[^|\w])|[*`~]|(?<![A-Za-z\d])_+|_+(?![A-Za-z\d])/g, '');
}

export function figuresIn(plain: string): Figure[] {
  return [...plain.matchAll(NUMBER)].map(({ 0: written, 1: mantissa = '', 2: exponent = '', 3: unit = '', index }) => {
    const digits = mantissa.replaceAll(',', '');
    const decimals = digits.split('.')[1]?.length ?? 0;
    return {
      written,
      digits,
      value: Number(digits + exponent),
      step: 10 ** (Number(exponent.slice(1)) - decimals),
      unit,
      negative: /(?:^|[\s(])[-−]$/.test(plain.slice(Math.max(0, index - 2), index)),
      start: index,
      end: index + written.length,
    };
  });
}

export function isWhole({ step, unit }: Figure): boolean {
  return step === 1 && unit === '';
}
