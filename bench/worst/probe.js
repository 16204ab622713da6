// Preloaded into the bot. A request to PROBE_PORT gives the worst since the request before it.
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { isMainThread } from 'node:worker_threads';

const TICK_MS = 5;

function now() {
  const { user, system } = process.threadCpuUsage();
  return { wall: performance.now(), cpu: (user + system) / 1000 };
}

function watch() {
  let last = now();
  let worst = { stallMs: 0, stallCpuMs: 0 };
  setInterval(() => {
    const tick = now();
    worst.stallMs = Math.max(worst.stallMs, tick.wall - last.wall);
    worst.stallCpuMs = Math.max(worst.stallCpuMs, tick.cpu - last.cpu);
    last = tick;
  }, TICK_MS).unref();
  createServer((_request, response) => {
    // The kernel's own high-water mark misses no peak, however short. Writing 5 resets it.
    const peakKb = Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]);
    writeFileSync('/proc/self/clear_refs', '5');
    response.end(JSON.stringify({ ...worst, peakMb: peakKb / 1024 }));
    worst = { stallMs: 0, stallCpuMs: 0 };
  })
    .listen(Number(process.env.PROBE_PORT), '127.0.0.1')
    .unref();
}

if (isMainThread) watch();
