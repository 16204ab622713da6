import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

/** Changes with whatever decides the template's contents. */
function templateHash() {
  const migrations = readdirSync(join(ROOT, 'migrations')).map((name) => `migrations/${name}`);
  const packages = ['@electric-sql/pglite', 'pg-boss'].map((name) => `node_modules/${name}/package.json`);
  const hash = createHash('sha256');
  for (const file of [...migrations.sort(), ...packages, 'src/core/queue/queue.ts']) {
    hash.update(readFileSync(join(ROOT, file)));
  }
  return hash.digest('hex').slice(0, 16);
}

export default function globalSetup() {
  if (existsSync(join(ROOT, '.env.errand'))) {
    throw new Error('Tests run errand in this folder, and would use the Slack and database of .env.errand. Move it.');
  }
  // CI sets the second, and makes that run itself.
  if (!process.env.ERRAND_TEST_DATABASE_URL && !process.env.ERRAND_TEST_SKIP_NOTHING) {
    console.log(
      '\nSkipped: the run on PostgreSQL. Set ERRAND_TEST_DATABASE_URL to test there, not on the embedded database.',
    );
  }
  const cache = join(ROOT, 'node_modules', '.cache', 'errand');
  // Threads and child processes take the cache only from this variable, and each database is a thread.
  process.env.NODE_COMPILE_CACHE ??= join(cache, 'code');
  const template = join(cache, `database-${templateHash()}`);
  if (!existsSync(template)) {
    // In its own process, so that Jest's does not keep PGlite's memory for the whole run.
    const script = join(ROOT, 'test', 'support', 'build-template.ts');
    execFileSync(process.execPath, ['--experimental-strip-types', '--no-warnings', script, template], {
      stdio: 'inherit',
    });
  }
  process.env.ERRAND_TEST_TEMPLATE = template;
}
