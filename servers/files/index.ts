import type { z } from 'zod';
import { pageOfPieces } from '../../src/lib/documents/pieces.ts';
import { ToolRefusal } from '../../src/lib/errors.ts';
import type { BuiltServer, ServerNeeds } from '../common/built-server.ts';
import { createMcpServer, type McpServer, serveTool } from '../common/mcp-server.ts';
import { causeOf } from './cause.ts';
import type { FilesConfig } from './contract/settings.ts';
import {
  ENTRIES_PER_PAGE,
  HITS_PER_PAGE,
  LIST,
  OVERWRITE,
  READ,
  SEARCH,
  SKIPS_SHOWN,
  WRITE,
} from './contract/tools.ts';
import { describeEntry, type Entry, listFolder, type Skip, walk } from './list-folder.ts';
import { type ReadDocument, readDocument } from './read-document.ts';
import { Roots } from './roots.ts';
import { type Hit, matcher } from './search.ts';
import { writeOnce } from './write-file.ts';

const SEARCH_SECONDS = 20;

interface Skips {
  skipped: { path: string; reason: string }[];
  skippedCount: number;
}

async function createFilesServer(config: FilesConfig, home: string): Promise<McpServer> {
  const roots = await Roots.open(config, home);
  const read: ReadDocument = (real, use) => readDocument(real, config.maxMegabytes, use);
  const server = createMcpServer('files');

  serveTool(server, 'search', { ...SEARCH, run: (args, _caller, { signal }) => search(roots, read, args, signal) });
  serveTool(server, 'list', { ...LIST, run: (args) => list(roots, args) });
  serveTool(server, 'read', {
    ...READ,
    run: ({ path, page }) =>
      roots.at(path, (real) =>
        read(real, async ({ format, pieces, warning }) => {
          const shown = await pageOfPieces(pieces, page);
          return { path: real, format, ...shown, warning: warning() };
        }),
      ),
  });
  if (config.readOnly) return server;

  const write = (path: string, content: string, overwrite: boolean): Promise<z.output<typeof WRITE.output>> =>
    roots.at(path, async (real) => {
      const bytes = Buffer.from(content);
      if (bytes.length > config.maxMegabytes * 1_000_000) {
        throw new ToolRefusal('too_large', `the content is over the limit of ${config.maxMegabytes} MB`);
      }
      return { path: real, bytes: bytes.length, outcome: await writeOnce(real, bytes, overwrite) };
    });
  serveTool(server, 'write', { ...WRITE, run: ({ path, content }) => write(path, content, false) });
  serveTool(server, 'overwrite', { ...OVERWRITE, run: ({ path, content }) => write(path, content, true) });
  return server;
}

function recordSkips(): [Skips, Skip] {
  const skips: Skips = { skipped: [], skippedCount: 0 };
  const skip: Skip = (path, reason) => {
    if (++skips.skippedCount <= SKIPS_SHOWN) skips.skipped.push({ path, reason });
  };
  return [skips, skip];
}

async function rootEntries(roots: Roots, skip: Skip): Promise<Entry[]> {
  const entries = roots.folders.map((root) => describeEntry(root).catch((error) => skip(root, causeOf(error))));
  return (await Promise.all(entries)).flatMap((entry) => entry ?? []);
}

async function list(roots: Roots, { path, page }: z.output<typeof LIST.input>): Promise<z.output<typeof LIST.output>> {
  const [skips, skip] = recordSkips();
  const all = await (path ? roots.at(path, (real) => listFolder(roots, real, skip)) : rootEntries(roots, skip));
  const end = page * ENTRIES_PER_PAGE;
  const entries = all.slice(end - ENTRIES_PER_PAGE, end).map(({ real: _real, ...entry }) => entry);
  return { entries, nextPage: all.length > end ? page + 1 : null, ...skips };
}

async function search(
  roots: Roots,
  read: ReadDocument,
  { path, page, ...query }: z.output<typeof SEARCH.input>,
  signal: AbortSignal,
): Promise<z.output<typeof SEARCH.output>> {
  const [skips, skip] = recordSkips();
  const hitsIn = matcher(query, read, skip);
  const starts = path ? [await roots.at(path, describeEntry)] : await rootEntries(roots, skip);
  const deadline = performance.now() + SEARCH_SECONDS * 1000;
  const end = page * HITS_PER_PAGE;
  const hits: Hit[] = [];
  let warning: string | null = null;
  for await (const entry of walk(roots, starts, skip)) {
    signal.throwIfAborted();
    if (performance.now() > deadline) {
      warning = `The search stopped after ${SEARCH_SECONDS} s, at ${entry.path}. Narrow it with "path" or "name".`;
      break;
    }
    for (const hit of await hitsIn(entry, end + 1 - hits.length)) hits.push(hit);
    if (hits.length > end) break;
  }
  return {
    hits: hits.slice(end - HITS_PER_PAGE, end),
    nextPage: hits.length > end ? page + 1 : null,
    warning,
    ...skips,
  };
}

export async function build({ config: { files }, home }: ServerNeeds): Promise<BuiltServer | null> {
  return files ? { server: await createFilesServer(files, home), timeoutSeconds: 90 } : null;
}
