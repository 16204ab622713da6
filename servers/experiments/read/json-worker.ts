import { serveJobs } from '../../../src/lib/async/in-thread.ts';
import { type JsonRuns, runsInJson } from './json.ts';

serveJobs<{ bytes: Uint8Array; length: number }, JsonRuns>(({ bytes, length }) =>
  runsInJson(Buffer.from(bytes.buffer, bytes.byteOffset, length)),
);
