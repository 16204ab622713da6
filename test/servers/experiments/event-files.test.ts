import { Readable } from 'node:stream';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { readRuns } from '../../../servers/experiments/read/index.ts';
import { eventFile, eventRecord, record } from './event-writer.ts';
import { brief, connect, read, reportOn } from './support.ts';

const NAME = 'events.out.tfevents.1800000000.host';
const LATER = 'events.out.tfevents.1800000900.host';
const FILE = eventFile('loss', [0.9, 0.5, 0.3]);
const RECORD_BYTES = FILE.length / 3;
const readChunks = (...chunks: Buffer[]) => readRuns(NAME, Readable.from(chunks));

test('files from real writers give what was logged', async () => {
  const call = await connect({ sources: [{ type: 'files', path: 'test/fixtures/event-files' }] });
  const { runs, problems, findings } = await call('report', { runs: ['torch', 'lines', 'tf2', 'keras'] });
  expect([problems, findings, (await call('runs', {})).total]).toEqual([[], [], 4]);
  expect(Object.fromEntries(runs.map((run) => [`${run.name} by ${run.axis}`, brief(run)]))).toEqual({
    'torch by step': { 'val/accuracy': '- 0.91@500 0.91@500', 'train/loss': '- 0.6@500 0.6@500' },
    'lines by step': { 'Loss/val': '- 1@2 1@2', 'Loss/train': '- 0.33333334@2 0.33333334@2' },
    'tf2 by step': {
      loss: '- 0.123456@5000000002 0.123456@5000000002',
      double_loss: '- 0.1234567890123@0 0.1234567890123@2',
      half_acc: '- 0.75@0 0.75@2',
      reward: '- -3@0 -3@2',
    },
    'keras by epoch': {
      val_accuracy: '- 0.3125@0 0.3125@2',
      val_loss: '- 0.77613485@2 0.77613485@2',
      train_accuracy: '- 0.3125@0 0.3125@2',
      train_loss: '- 0.8294204@2 0.8294204@2',
    },
  });
});

test('a file gives its whole records, however it arrives and wherever it is cut off', async () => {
  const property = fc.asyncProperty(
    fc.integer({ min: RECORD_BYTES, max: FILE.length }),
    fc.nat(FILE.length),
    async (length, cut) => {
      const bytes = FILE.subarray(0, length);
      const { runs, problems } = await readChunks(bytes.subarray(0, cut), bytes.subarray(cut));
      const values = runs[0]?.series[0]?.points.map(({ value }) => value);
      expect([values, problems]).toEqual([['0.9', '0.5', '0.3'].slice(0, Math.floor(length / RECORD_BYTES)), []]);
    },
  );
  await fc.assert(property, { seed: 3 });
});

test('a damaged byte is told of, and never becomes a value', async () => {
  for (let at = RECORD_BYTES; at < 2 * RECORD_BYTES; at++) {
    const { runs, problems } = await readChunks(
      Buffer.from(FILE.map((byte, index) => (index === at ? byte ^ 16 : byte))),
    );
    expect(problems).toEqual([{ source: NAME, code: 'damaged', detail: String(RECORD_BYTES) }]);
    expect(runs[0]?.series[0]?.points.map(({ value }) => value).join()).toMatch(/^0.9(,0.3)?$/);
  }
  expect((await readChunks(Buffer.from('step,loss\n1,0.5\n'))).problems).toMatchObject([{ code: 'damaged' }]);
});

test('a sound record of nonsense is passed by', async () => {
  const property = fc.asyncProperty(fc.uint8Array({ maxLength: 40 }), async (junk) => {
    const { problems } = await readChunks(record(Uint8Array.of(0x2a, junk.length, ...junk)), FILE);
    expect(problems).toEqual([]);
  });
  await fc.assert(property, { seed: 3 });
});

test('a record too large to hold is skipped', async () => {
  const large = record(Buffer.alloc(17e6));
  const { runs } = await readChunks(FILE, large.subarray(0, 99), large.subarray(99), eventRecord(4, 'loss', 0.1));
  expect(runs[0]?.series[0]?.points.length).toBe(4);
});

test('a restart drops what came after its checkpoint, and one from the start is told of', async () => {
  const first = eventFile('loss', [0.9, 0.4, 0.1, Number.NaN]);
  expect(await read({ [`a/${NAME}`]: first, [`a/${LATER}`]: eventFile('loss', [0.5], 3) })).toEqual({
    a: { loss: '- 0.4@2 0.5@3' },
  });
  const { runs, problems } = await reportOn({ [`a/${NAME}`]: first, [`a/${LATER}`]: FILE });
  expect([runs.map(brief), problems]).toEqual([
    [{ loss: '- 0.3@3 0.3@3' }],
    [{ source: `a/${NAME}`, code: 'superseded', detail: `a/${LATER}` }],
  ]);
});

test('metrics past the limit are told of', async () => {
  const { problems } = await readChunks(...Array.from({ length: 501 }, (_, at) => eventRecord(1, `m${at}_loss`, 1)));
  expect(problems).toMatchObject([{ code: 'more_metrics', detail: '500' }]);
});
