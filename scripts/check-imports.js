import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseSync } from '@swc/core';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** A part may import those on its own line and on the lines below. */
const LAYERS = [
  ['testing'],
  ['main', 'wiring', 'index'],
  ['slack', 'http', 'cli', 'drill'],
  ['operations'],
  ['orchestration'],
  ['workflows'],
  ['agents'],
  ['runtime'],
  ['context'],
  ['tools'],
  ['hooks', 'guardrails'],
  ['artifacts'],
  ['observability'],
  ['language'],
  ['infra'],
  ['domain'],
];

/** The parts outside that order, with all that each may import. */
const OUTSIDE = { servers: ['domain', 'language', 'infra'], sandbox: [], console: ['domain'], migrations: [] };
const EXCEPTIONS = {
  testing: ['sandbox'],
  wiring: ['servers'],
  main: ['servers'],
  cli: ['main', 'sandbox', 'servers'],
  drill: ['main', 'sandbox'],
  operations: ['migrations'],
  infra: ['migrations'],
};
const CONFINED_PACKAGES = { '@slack/': 'slack', '@modelcontextprotocol/sdk/client': 'tools' };

function partOf(path) {
  const [top, name = ''] = path.split('/');
  return top === 'src' ? name.replace(/\.\w+$/, '') : top;
}

function layerOf(part) {
  return LAYERS.findIndex((layer) => layer.includes(part));
}

/** Why `file`, a path from the project's root, may not import `specifier`; null if it may. */
export function importProblem(file, specifier) {
  const from = partOf(file);
  if (layerOf(from) < 0 && !(from in OUTSIDE)) return `${from} has no place in the order of scripts/check-imports.js`;
  if (!specifier.startsWith('.')) {
    const confined = Object.entries(CONFINED_PACKAGES).find(([prefix]) => specifier.startsWith(prefix));
    return confined && confined[1] !== from ? `only ${confined[1]} may import ${confined[0]}*` : null;
  }
  const target = posix.join(posix.dirname(file), specifier);
  const to = partOf(target);
  if (from === 'servers' && to === 'servers') {
    const allowed = file === 'servers/index.ts' || file.split('/')[1] === target.split('/')[1];
    return allowed ? null : 'one server may not import another';
  }
  const allowed = OUTSIDE[from] ?? [...LAYERS.slice(layerOf(from)).flat(), ...(EXCEPTIONS[from] ?? [])];
  return to === from || allowed.includes(to) ? null : `${from} may not import ${to}`;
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

function checkProject() {
  const files = ['src', 'servers', 'migrations']
    .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true }).map((name) => join(top, name)))
    .map((file) => file.replaceAll(sep, '/'))
    .filter((file) => /\.tsx?$/.test(file));
  return files.flatMap((file) =>
    importsOf(readFileSync(join(ROOT, file), 'utf8'), file).flatMap((specifier) => {
      const problem = importProblem(file, specifier);
      return problem ? [`${file} imports ${specifier}: ${problem}`] : [];
    }),
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const problems = checkProject();
  for (const problem of problems) console.error(problem);
  if (problems.length > 0) process.exitCode = 1;
}
