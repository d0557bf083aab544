// Not eslint-plugin-import-x: its no-cycle passes over imports of types, and parses the tree a second time.

import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';

const ROOT = resolve(import.meta.dirname, '../..');

/** Calls `visit` with the node of each relative path that a file imports. */
const onRelativeImport = (visit) => ({
  'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration'({ source }) {
    if (String(source?.value).startsWith('.')) visit(source);
  },
});

/** The folder of the workspace package that holds a file. */
const packageOf = (file) => relative(ROOT, file).split(sep).slice(0, 2).join('/');

const noPathIntoOtherPackage = {
  meta: { messages: { found: 'Import {{other}} by the name of its package.' } },
  create: (context) =>
    onRelativeImport((node) => {
      const other = packageOf(resolve(dirname(context.filename), node.value));
      if (other !== packageOf(context.filename)) context.report({ node, messageId: 'found', data: { other } });
    }),
};

function sourceAt(importer, path) {
  return ['.ts', '.tsx', '/index.ts'].map((ending) => resolve(dirname(importer), path + ending)).find(existsSync);
}

/** Only for the length of one turn, since an editor keeps ESLint running while files change. */
const imports = new Map();

function importsOf(file) {
  if (imports.size === 0) setImmediate(() => imports.clear());
  if (!imports.has(file)) {
    const paths = readFileSync(file, 'utf8').matchAll(/(?:from |import[ (])'(\.[^']*)'/g);
    imports.set(
      file,
      [...paths].flatMap(([, path]) => sourceAt(file, path) ?? []),
    );
  }
  return imports.get(file);
}

/** The files by which `file` comes to import `goal`, if it does. */
function routeTo(goal, file, seen) {
  if (file === goal) return [file];
  if (seen.has(file)) return undefined;
  seen.add(file);
  for (const next of importsOf(file)) {
    const route = routeTo(goal, next, seen);
    if (route) return [file, ...route];
  }
  return undefined;
}

const noImportCircle = {
  meta: { messages: { found: 'This import leads back here: {{route}}.' } },
  create(context) {
    const seen = new Set();
    return onRelativeImport((node) => {
      const imported = sourceAt(context.filename, node.value);
      const files = imported && routeTo(context.filename, imported, seen);
      const route = files?.map((file) => relative(dirname(context.filename), file)).join(' → ');
      if (route) context.report({ node, messageId: 'found', data: { route } });
    });
  },
};

export const rules = { 'no-import-circle': noImportCircle, 'no-path-into-other-package': noPathIntoOtherPackage };
