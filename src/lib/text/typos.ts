/** How many letters must be added, dropped, changed or swapped with a neighbour to make one word the other. */
export function typosBetween(a: string, b: string): number {
  let [older, last] = [[0], Array.from({ length: b.length + 1 }, (_cell, at) => at)];
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const ways = [(last[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1, (last[j - 1] ?? 0) + Number(a[i - 1] !== b[j - 1])];
      row.push(Math.min(...ways, isSwap ? (older[j - 2] ?? 0) + 1 : Infinity));
    }
    [older, last] = [last, row];
  }
  return last[b.length] ?? 0;
}

/** Whether a word looks like a slip for another. Short words differ by one letter too often to tell. */
export function isTypoOf(typed: string, meant: string): boolean {
  const allowed = meant.length < 4 ? 0 : meant.length < 8 ? 1 : 2;
  return Math.abs(typed.length - meant.length) <= allowed && typosBetween(typed, meant) <= allowed;
}
