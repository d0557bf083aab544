import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { rules } from './eslint-rules.js';

/** What each package may import. Whoever may import `geometry` may import `math`. */
const IMPORTS = {
  math: [],
  geometry: ['math'],
  stencil: ['math'],
  runtime: ['math'],
  rasterizer: ['geometry', 'runtime'],
  'depth-buffer': ['geometry', 'stencil', 'runtime', 'rasterizer'],
  scanline: ['geometry'],
  painter: ['geometry'],
  warnock: ['geometry'],
  raycast: ['geometry'],
  webgpu: ['geometry'],
  'a-buffer': ['geometry', 'runtime', 'rasterizer'],
  occlusion: ['geometry', 'runtime', 'rasterizer'],
  'hidden-line': ['geometry', 'vendor'],
  shading: ['geometry', 'runtime'],
  io: ['vendor', 'geometry'],
  render: ['geometry', 'runtime', 'depth-buffer', 'stencil', 'a-buffer', 'shading'],
  dataset: ['geometry', 'render', 'shading', 'io'],
  thumbnail: ['geometry', 'io', 'render'],
  'hsr-compare': [
    'geometry',
    'depth-buffer',
    'scanline',
    'painter',
    'warnock',
    'raycast',
    'a-buffer',
    'shading',
    'io',
    'vendor',
  ],
};

const NODE_ONLY = ['packages/io/src/node/**'];

function importRule(name, { node }) {
  const allowed = IMPORTS[name].includes('geometry') ? [...IMPORTS[name], 'math'] : IMPORTS[name];
  const patterns = [
    {
      group: ['@zb/*', ...allowed.map((other) => `!@zb/${other}`)],
      message: `@zb/${name} may import: ${allowed.join(', ') || 'nothing'}.`,
    },
  ];
  if (!node) patterns.push({ group: ['node:*'], message: 'This code runs in browsers too.' });
  return { 'no-restricted-imports': ['error', { patterns }] };
}

export default tseslint.config(
  { ignores: ['**/dist/', '**/generated/', '**/.turbo/', 'standalone/'] },
  js.configs.recommended,
  tseslint.configs.strict,
  { files: ['**/*.js'], languageOptions: { globals: globals.node } },
  {
    files: ['**/src/**/*.{ts,tsx}', '**/assembly/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['{packages,apps,tooling}/*/{src,assembly}/**'],
    plugins: { zb: { rules } },
    rules: { 'zb/no-path-into-other-package': 'error' },
  },
  // Not the kernels, whose classes name each other as the types of fields.
  { files: ['{packages,apps,tooling}/*/src/**'], rules: { 'zb/no-import-circle': 'error' } },
  // AssemblyScript's `@inline` is valid TypeScript only on a method.
  { files: ['**/assembly/**'], rules: { '@typescript-eslint/no-extraneous-class': 'off' } },
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }] } },
  {
    files: ['packages/*/src/**'],
    rules: { 'no-console': 'error', 'no-restricted-globals': ['error', 'process', 'Buffer', 'document', 'window'] },
  },
  Object.keys(IMPORTS).flatMap((name) => [
    { files: [`packages/${name}/src/**`], rules: importRule(name, { node: false }) },
    { files: NODE_ONLY.map((glob) => [`packages/${name}/src/**`, glob]), rules: importRule(name, { node: true }) },
  ]),
);
