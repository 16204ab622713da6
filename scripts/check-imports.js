import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseSync } from '@swc/core';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

const CONTRACT = /^servers\/\w+\/contract\//;

/** What the files under each path may import besides their own. The first path that fits decides. */
const PARTS = {
  'migrations/': [],
  'src/lib/': [],
  'src/core/': ['src/lib/', 'migrations/'],
  'src/index.ts': ['src/core/', 'src/lib/'],
  'src/features/index.ts': ['src/index.ts', 'src/features/'],
  'src/features/*/': ['src/index.ts', 'src/lib/', CONTRACT],
  'servers/common/': ['src/core/', 'src/lib/'],
  'servers/*/': ['src/core/', 'src/lib/', 'servers/common/', 'servers/drafts/shared/', CONTRACT],
  'servers/': ['src/core/', 'src/lib/'],
  'src/adapters/cli/': ['src/', 'servers/', 'migrations/'],
  'src/adapters/': [
    'src/core/',
    'src/lib/',
    'src/features/',
    'src/console/contract.ts',
    'src/dev/evals/saved.ts',
    'servers/',
    'migrations/',
  ],
  'src/wiring/': ['src/core/', 'src/lib/', 'src/features/', 'src/adapters/', 'servers/'],
  'src/main.ts': ['src/wiring/', 'src/core/', 'src/lib/', 'src/features/', 'src/adapters/'],
  'src/console/': ['src/core/types/', 'src/lib/', CONTRACT],
  'src/dev/sandbox/': [],
  'src/dev/': ['src/', 'servers/'],
};

const CONFINED_PACKAGES = { '@slack/': 'src/adapters/slack/', '@modelcontextprotocol/sdk/client': 'src/core/tools/' };

const TASKS_STORE = 'src/core/tasks/store/';
const TASKS_TABLE = /(?:From|Table|Join|Into)\(\s*'tasks\b|\b(?:from|join|update|into) tasks\b(?![^\n]*\*\/)/;

/** These join `tasks` to their own rows in one statement, or go through every table. */
const BESIDE_TASKS_STORE = [
  'src/core/outbox/delivery-reports.ts',
  'src/adapters/slack/outbox/rows.ts',
  'src/core/data/',
  'src/core/queue/',
  'src/core/database/readiness.ts',
  'src/dev/',
  'migrations/',
];

/** The part's own folder, and what else it may import. */
function partOf(file) {
  for (const [path, allowed] of Object.entries(PARTS)) {
    const [home] = file.match(new RegExp(`^${path.replace('*', '[^/]+')}`)) ?? [];
    if (home) return { home, allowed };
  }
  return null;
}

/**
 * Why `file`, a path from the project's root, may not import `specifier`; null if it may. `uses` are the features that
 * its own feature declares.
 */
export function importProblem(file, specifier, uses = []) {
  const part = partOf(file);
  if (!part) return 'it has no place in scripts/check-imports.js';
  if (!specifier.startsWith('.')) {
    const [prefix, home] = Object.entries(CONFINED_PACKAGES).find(([prefix]) => specifier.startsWith(prefix)) ?? [];
    return home && !file.startsWith(home) ? `only ${home} may import ${prefix}*` : null;
  }
  const target = posix.join(posix.dirname(file), specifier);
  const allowed = [part.home, ...part.allowed, ...uses.map((name) => `src/features/${name}/`)];
  const fits = (rule) => (typeof rule === 'string' ? target.startsWith(rule) : rule.test(target));
  return allowed.some(fits) ? null : `${part.home} may not import ${target}`;
}

/** The files that import each other, directly or not. `graph` maps a file to those that it imports. */
export function cyclesIn(graph) {
  const cycles = [];
  const finished = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) return void cycles.push([...path.slice(path.indexOf(file)), file]);
    if (finished.has(file)) return;
    for (const next of graph.get(file) ?? []) visit(next, [...path, file]);
    finished.add(file);
  };
  for (const file of graph.keys()) visit(file, []);
  return cycles;
}

/** Everything that a source file imports: statically, dynamically or only as a type. */
export function importsOf(source, file) {
  const found = [];
  const visit = (node) => {
    if (typeof node !== 'object' || node === null) return;
    const named = specifierNode(node);
    if (named?.type === 'StringLiteral') found.push(named.value);
    if (named?.type === 'TemplateLiteral') found.push(named.quasis[0].cooked);
    Object.values(node).forEach(visit);
  };
  visit(parseSync(source, { syntax: 'typescript', tsx: file.endsWith('.tsx') }));
  return found;
}

function specifierNode(node) {
  if (node.type === 'TsImportType') return node.argument;
  if (node.type === 'CallExpression') return loadsModule(node.callee) ? node.arguments[0]?.expression : null;
  return node.source;
}

function loadsModule(callee) {
  return callee.type === 'Import' || callee.value === 'require' || callee.callee?.value === 'createRequire';
}

/** The names that only a feature or its server may know: `todo.add`, `drafts.`, `publish|yuque`. */
export function featureNamesIn(source, names) {
  const found = new Set();
  const family = `(?:${names.families.join('|')})`;
  const asPrefix = `^${family}\\.$`;
  const dotted = `(?<![\\w./-])${family}\\.(?!ts\\b)[a-z]`;
  const inPattern = `\\b${family}[\\w|]*\\)?\\\\\\.`;
  const named = new RegExp([asPrefix, dotted, inPattern, `\\b(?:${names.words.join('|')})\\b`].join('|'));
  const visit = (node) => {
    if (typeof node !== 'object' || node === null) return;
    const text = {
      StringLiteral: node.value,
      TemplateElement: node.cooked,
      RegExpLiteral: node.pattern,
      Identifier: node.value,
    }[node.type];
    const [name] = text?.match(named) ?? [];
    if (name) found.add(name.trim());
    Object.values(node).forEach(visit);
  };
  visit(parseSync(source, { syntax: 'typescript' }));
  return [...found];
}

/** From the features and servers themselves, so that a new one is guarded too. */
async function builtInNames() {
  const { idleServices } = await import('../src/wiring/idle-services.ts');
  const { checkConfig } = await import('../src/wiring/config.ts');
  const { setUpFeatures } = await import('../src/core/features/registry.ts');
  const { BUILT_IN_FEATURES } = await import('../src/features/index.ts');
  const { builtInCatalogue } = await import('../servers/index.ts');
  const config = checkConfig({}, 'errand.yaml');
  const workflowsOf = (features) => [...setUpFeatures([{ features }], idleServices(config)).workflows.keys()];
  const core = workflowsOf([]);
  const workflows = workflowsOf(BUILT_IN_FEATURES).filter((name) => !core.includes(name));
  const families = workflows.filter((name) => name.includes('.')).map((name) => name.split('.')[0]);
  const tables = BUILT_IN_FEATURES.flatMap(({ tables }) => [
    ...Object.keys(tables?.ownRows ?? {}),
    ...(tables?.nobodys ?? []),
  ]);
  return {
    uses: Object.fromEntries(BUILT_IN_FEATURES.map(({ name, uses }) => [name, uses])),
    families: [...new Set([...families, ...builtInCatalogue(config).keys()])],
    words: ['todo', ...workflows.filter((name) => name.includes('-')), ...tables.filter((name) => name.includes('_'))],
  };
}

async function checkProject() {
  const names = await builtInNames();
  const files = ['src', 'servers', 'migrations']
    .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true }).map((name) => join(top, name)))
    .map((file) => file.replaceAll(sep, '/'))
    .filter((file) => /\.tsx?$/.test(file));
  const graph = new Map();
  const problems = files.flatMap((file) => {
    const source = readFileSync(join(ROOT, file), 'utf8');
    const imports = importsOf(source, file);
    graph.set(
      file,
      imports.filter((name) => name.startsWith('.')).map((name) => posix.join(posix.dirname(file), name)),
    );
    const uses = names.uses[/^src\/features\/([^/]+)\//.exec(file)?.[1]];
    const mayQueryTasks = [TASKS_STORE, ...BESIDE_TASKS_STORE].some((path) => file.startsWith(path));
    return [
      ...imports.flatMap((specifier) => importProblem(file, specifier, uses) ?? []),
      ...(file.startsWith('src/core/') ? featureNamesIn(source, names) : []).map((name) => `the core names "${name}"`),
      ...(TASKS_TABLE.test(source) && !mayQueryTasks ? [`only ${TASKS_STORE} may query tasks`] : []),
    ].map((problem) => `${file}: ${problem}`);
  });
  const uses = new Map(Object.entries(names.uses));
  return [...problems, ...[...cyclesIn(graph), ...cyclesIn(uses)].map((cycle) => `a cycle: ${cycle.join(' → ')}`)];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const problems = await checkProject();
  for (const problem of problems) console.error(problem);
  if (problems.length > 0) process.exitCode = 1;
}
