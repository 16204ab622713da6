import { readFileSync, statSync } from 'node:fs';
import { parse as parseToml, TomlError } from 'smol-toml';
import stripJsonComments from 'strip-json-comments';
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { decodeText } from '../../lib/text/decode-text.ts';

const MAX_BYTES = 1_000_000;

export interface YamlFile {
  value: unknown;
  /** Of the entry at these keys, or of the nearest above it that is there. */
  lineOf(keys: PropertyKey[]): number;
}

function readText(path: string): string {
  if (statSync(path).size > MAX_BYTES) throw new Error('it is over the limit of 1 MB');
  const decoded = decodeText(readFileSync(path));
  if (decoded.kind === 'binary') throw new Error('it is not text');
  if (/^\s*```/.test(decoded.text)) throw new Error('it begins with a Markdown fence. Remove the lines of backticks');
  return decoded.text.replace(/\r(?!\n)/g, '\n');
}

/** In a list such as [${ADMIN}], YAML would take the braces for its own, so private-use characters stand in. */
function markVariables(text: string): string {
  return text.replace(/\$\{(\w+)\}/g, '$$\uE000$1\uE001');
}

/** Its errors quote nothing of the file, which may hold a secret. */
export function readTomlFile(path: string): unknown {
  try {
    const value = parseToml(markVariables(readText(path)));
    // An empty file is null, as in YAML.
    return Object.keys(value).length > 0 ? structuredClone(value) : null;
  } catch (error) {
    throw error instanceof TomlError ? new Error(`${error.message.split('\n', 1)[0]} at line ${error.line}`) : error;
  }
}

/** Its errors quote nothing of the file, which may hold a secret. */
export function readYamlFile(path: string): YamlFile {
  const source = readText(path);
  const lineCounter = new LineCounter();
  const marked = markVariables(withoutJsonComments(source, path)).replace(/\$\{(\w+:[\w.-]+)\}/g, '$$\uE002$1\uE003');
  const document = parseDocument(marked, { lineCounter });
  // Other hosts' placeholders mean something only in a server's entry, so they get their braces back.
  const unmark = (text: string): string => text.replace(/\$\uE002([^\uE003]+)\uE003/g, '$${$1}');
  const [error] = document.errors;
  if ((error || isScalar(document.contents)) && /^\[mcp_servers\b/m.test(source))
    throw new Error('it looks like TOML, so end its name with .toml');
  if (error) throw new Error(error.message.split(':\n', 1)[0]);
  return {
    value: document.toJS({ reviver: (_key, value) => (typeof value === 'string' ? unmark(value) : value) }),
    lineOf(keys) {
      let node: unknown = document.contents;
      let offset = document.contents?.range[0] ?? 0;
      for (const key of keys) {
        const pair = isMap(node)
          ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === String(key))
          : undefined;
        node = isSeq(node) ? node.items[Number(key)] : pair?.value;
        const start = pair?.key ?? node;
        if (!isNode(start)) break;
        offset = start.range?.[0] ?? offset;
      }
      return lineCounter.linePos(offset).line;
    },
  };
}

/** Editors allow comments in JSON. In YAML, `//` may be part of an address that has no quotes. */
function withoutJsonComments(text: string, path: string): string {
  if (!/^\s*[{/]/.test(text)) return text;
  const stripped = stripJsonComments(text, { trailingCommas: true });
  try {
    JSON.parse(stripped);
    return stripped;
  } catch {
    return /\.jsonc?$/i.test(path) ? stripped : text;
  }
}

/** Where a name has no value. A rule that has none would be dropped, and a file that was cut short may end in one. */
export function valuelessKeys(value: unknown, above: string[] = []): string[][] {
  if (value === null) return [above];
  return Object.entries(typeof value === 'object' ? value : {}).flatMap(([key, item]) =>
    valuelessKeys(item, [...above, key]),
  );
}
