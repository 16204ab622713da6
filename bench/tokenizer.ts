import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { estimateTokens } from '../src/core/agents/context/tokens.ts';

export interface Tokenizer {
  name: string;
  count(text: string): number;
}

export const ESTIMATE: Tokenizer = { name: "Errand's estimate", count: estimateTokens };

/** Its vocabularies take 22 MB, so it is no dependency. */
export function installTokenizer(folder: string): Tokenizer {
  mkdirSync(folder);
  execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', 'js-tiktoken@1.0.21']);
  const tiktoken: { getEncoding(name: string): { encode(text: string): number[] } } = createRequire(
    join(folder, 'package.json'),
  )('js-tiktoken');
  const encoding = tiktoken.getEncoding('o200k_base');
  return { name: 'o200k_base', count: (text) => encoding.encode(text).length };
}
