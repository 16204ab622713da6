/** In quarters of a token. Tokenizers differ, so this is an estimate: four ASCII characters, or one of any other. */
function weight(code: number): number {
  return code < 0x80 ? 1 : 4;
}

export function estimateTokens(text: string): number {
  let quarters = 0;
  for (let index = 0; index < text.length; index++) quarters += weight(text.charCodeAt(index));
  return Math.ceil(quarters / 4);
}

/** The longest start of the text that fits, in whole characters. */
export function startWithin(text: string, tokens: number): string {
  let end = 0;
  for (let left = tokens * 4; end < text.length; end++) {
    left -= weight(text.charCodeAt(end));
    if (left < 0) break;
  }
  return text.slice(0, end).replace(/[\ud800-\udbff]$/, '');
}

/** Shares out a budget by weight. What one claim does not need goes to the others. */
export function shareOut(budget: number, claims: { need: number; weight: number }[]): number[] {
  const shares = claims.map(() => 0);
  let left = Math.max(0, budget);
  let weights = claims.reduce((sum, claim) => sum + claim.weight, 0);
  const modestFirst = [...claims.entries()].sort(([, a], [, b]) => a.need / a.weight - b.need / b.weight);
  for (const [index, claim] of modestFirst) {
    const share = Math.min(claim.need, Math.floor((left * claim.weight) / weights));
    shares[index] = share;
    left -= share;
    weights -= claim.weight;
  }
  return shares;
}
