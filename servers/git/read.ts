import { posix } from 'node:path';
import { PAGE_CHARACTERS, pageOf } from '../../src/lib/documents/pieces.ts';
import { ToolRefusal } from '../../src/lib/errors.ts';
import { decodeText } from '../../src/lib/text/decode-text.ts';
import { findSecrets, HIDDEN, replaceSpans } from '../../src/lib/text/secrets.ts';
import type { GitArguments, GitOutput } from './contract/tools.ts';
import { limitedTo, type Repository } from './repository.ts';
import { MAX_OUTPUT_BYTES } from './run-git.ts';

/** Files that exist to hold secrets, many of which no pattern would recognise. */
const SECRET_FILE =
  /^(?:\.env(?:\.(?!example$|sample$|template$).+)?|\.netrc|\.pgpass|\.git-credentials|id_(?:rsa|dsa|ecdsa|ed25519))$|\.(?:key|p12|pfx)$/i;
const SYMLINK = '120000';
const NAMES_SHOWN = 40;

export async function read(repository: Repository, args: GitArguments<'read'>): Promise<GitOutput<'read'>> {
  const path = posix.normalize(args.path).replace(/(?<=.)\/$/, '');
  const only = limitedTo([path]);
  const head = await repository.resolve(args.head);
  if (SECRET_FILE.test(posix.basename(path))) {
    throw new ToolRefusal('secret', `${path} is a kind of file that holds secrets, so it is not read.`);
  }
  const entry = path === '.' ? `- tree ${head}` : (await repository.run(['ls-tree', '--long', head, ...only])).text;
  const [mode, type, object = '', size] = entry.split(/\s+/);
  if (!type) throw new ToolRefusal('no_such_file', `${repository.name} has no ${path} at ${args.head}.`);
  if (type === 'tree')
    throw new ToolRefusal('not_text', `${path} is a folder of: ${await namesIn(repository, object)}`);
  if (type !== 'blob')
    throw new ToolRefusal('not_text', `${path} is a submodule, whose files are not in this repository.`);
  if (Number(size) > MAX_OUTPUT_BYTES) throw new ToolRefusal('too_large', `${path} is over 2 MB. Search it instead.`);

  const { bytes, text: target } = await repository.run(['cat-file', 'blob', object]);
  if (mode === SYMLINK) throw new ToolRefusal('not_text', `${path} is a link to ${target}, and is not followed.`);
  const decoded = decodeText(bytes);
  // Git's own test is a NUL, which UTF-16 text has too, but only after a byte-order mark.
  const hasNul = bytes.subarray(0, 8000).includes(0) && !/^(?:fffe|feff)/.test(bytes.toString('hex', 0, 2));
  if (decoded.kind === 'binary' || hasNul)
    throw new ToolRefusal('not_text', `${path} is a binary file of ${size} bytes.`);
  return { repository: repository.name, head, path, ...pageWithoutSecrets(decoded.text, args.page) };
}

async function namesIn(repository: Repository, tree: string): Promise<string> {
  const names = (await repository.run(['ls-tree', '-z', '--name-only', tree])).text.split('\0').filter(Boolean);
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** Secrets are looked for in the neighbouring pages too, since half of one would not be recognised. */
function pageWithoutSecrets(whole: string, wanted: number) {
  const { text, page, pages } = pageOf(whole, wanted);
  const before = page > 1 ? pageOf(whole, page - 1).text : '';
  const after = page < pages ? pageOf(whole, page + 1).text : '';
  const spans = findSecrets(before + text + after)
    .map(({ kind, start, end }) => ({ kind, start: Math.max(0, start - before.length), end: end - before.length }))
    .filter(({ start, end }) => end > 0 && start < text.length);
  const firstLine = whole.slice(0, (page - 1) * PAGE_CHARACTERS).split('\n').length;
  return { text: replaceSpans(text, spans, () => HIDDEN), firstLine, page, pages };
}
