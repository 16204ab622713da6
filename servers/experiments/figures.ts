const NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?%?$/i;
const MAX_DECIMALS = 20;

/** The text as a figure, with its digits untouched; null if it is not a number. */
export function figureOf(text: string): string | null {
  if (NUMBER.test(text)) return text[0] === '+' ? text.slice(1) : text;
  if (/^[-+]?nan$/i.test(text)) return 'NaN';
  if (/^[-+]?(?:inf|infinity|∞)$/i.test(text)) return text.startsWith('-') ? '-Infinity' : 'Infinity';
  return null;
}

export function numberOf(figure: string): number {
  return figure[figure.length - 1] === '%' ? Number(figure.slice(0, -1)) / 100 : Number(figure);
}

/** How many decimal places the figure's value was written to. */
function decimalsOf(figure: string): number {
  const [, fraction = '', exponent = '0'] = /^[^.e]*(?:\.(\d*))?(?:e([-+]?\d+))?/i.exec(figure) ?? [];
  return Math.min(MAX_DECIMALS, Math.max(0, fraction.length - Number(exponent) + (figure.endsWith('%') ? 2 : 0)));
}

/** Whether two figures are one value, written to more or fewer places or held in 32 bits. */
export function agree(a: string, b: string): boolean {
  if (a === '' || b === '') return false;
  const [x, y] = [numberOf(a), numberOf(b)];
  const places = Math.max(2, Math.min(decimalsOf(a), decimalsOf(b)));
  return Math.abs(x - y) <= 0.5 * 10 ** -places + Math.abs(x) * 1e-7;
}

export function signed(value: number, decimals: number): string {
  const size = Math.abs(value) >= 1e15 ? Math.abs(value).toExponential(3) : Math.abs(value).toFixed(decimals);
  return Number(size) === 0 ? size : `${value < 0 ? '-' : '+'}${size}`;
}

/** `a` minus `b`, to the places of the more precise of them and short of where binary fractions turn to noise. */
export function subtract(a: string, b: string): string {
  const [x, y] = [numberOf(a), numberOf(b)];
  const trusted = 14 - Math.ceil(Math.log10(Math.max(Math.abs(x), Math.abs(y), 1e-6)));
  const decimals = Math.max(0, Math.min(Math.max(decimalsOf(a), decimalsOf(b)), trusted));
  if (a.endsWith('%') && b.endsWith('%')) return `${signed((x - y) * 100, Math.max(0, decimals - 2))}%`;
  return signed(x - y, decimals);
}

/** For a figure that Errand worked out, and that so has no digits of its own. */
export function rounded(value: number): string {
  return String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
}

/** Always one of the items. */
export function median<Item>(items: Item[], size: (item: Item) => number): Item | undefined {
  return items.toSorted((a, b) => size(a) - size(b))[Math.floor((items.length - 1) / 2)];
}
