import js from '@eslint/js';
import { createProjectGraphAsync } from '@nx/devkit';
import nx from '@nx/eslint-plugin';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** What each layer may import. Imports are transitive: a layer also gets what these may import. */
const arrows = {
  win32: [],
  core: [],
  process: ['core', 'win32'],
  accessibility: ['core'],
  'driver-memory': ['accessibility'],
  'driver-linux': ['accessibility', 'process'],
  'driver-host': ['process'],
  'driver-windows': ['accessibility', 'driver-host'],
  'driver-macos': ['accessibility', 'driver-host'],
  selector: ['accessibility'],
  desktop: ['selector', 'process', 'driver-memory'],
  browser: ['process'],
  kv: ['process'],
  scripting: ['kv'],
  'desktop-tools': ['desktop', 'browser', 'scripting'],
  'ts-project': ['scripting'],
  'ts-authoring': ['ts-project'],
  'ts-workflow': ['classic', 'ts-project'],
  workflow: ['scripting', 'selector', 'ts-authoring'],
  classic: ['desktop-tools'],
  recording: ['desktop-tools', 'workflow'],
  recorder: ['recording'],
  sdk: ['driver-linux', 'driver-macos', 'driver-windows', 'classic', 'recorder'],
  'run-registry': ['process'],
  'job-model': ['core'],
  workspace: ['run-registry'],
  agents: ['run-registry'],
  'job-runner': ['job-model', 'workspace', 'agents'],
  'job-tools': ['job-runner'],
  'pi-extension': ['job-tools'],
  'mcp-server': ['core'],
  'mcp-client': ['mcp-server'],
  'mcp-install': ['process'],
  inspector: ['desktop'],
  doctor: ['sdk'],
  session: ['process'],
  skills: ['core'],
  watch: ['accessibility'],
  verbs: ['sdk', 'session', 'watch', 'inspector'],
  'job-starter': ['agents', 'workspace'],
  fleet: ['sdk', 'job-runner'],
  compare: ['sdk', 'report'],
  report: ['workflow', 'job-runner'],
};

const reachable = (layer) => [layer, ...arrows[layer].flatMap(reachable)];

const depConstraints = [
  ...Object.keys(arrows).map((layer) => ({
    sourceTag: `layer:${layer}`,
    onlyDependOnLibsWithTags: [...new Set(reachable(layer))].map((name) => `layer:${name}`),
    bannedExternalImports: layer.startsWith('driver-') || layer === 'win32' ? [] : ['koffi'],
  })),
  { sourceTag: 'layer:app', onlyDependOnLibsWithTags: ['*'], bannedExternalImports: ['koffi'] },
];

const tests = ['**/*.test.ts', '**/*.long.ts', '**/*.macos.ts', '**/testing/**', 'e2e/**'];

// The boundary rule reads Nx's cached graph, and without one it only warns.
await createProjectGraphAsync();

export default defineConfig(
  globalIgnores(['dist', '.nx', '**/fixtures/**']),
  js.configs.recommended,
  tseslint.configs.strict,
  {
    plugins: { '@nx': nx },
    rules: {
      // Commands import heavy packages on demand, and other files import their types.
      '@nx/enforce-module-boundaries': [
        'error',
        {
          depConstraints,
          checkDynamicDependenciesExceptions: ['.*'],
          // The library takes only types from the second, for the names that it loads on first use.
          allow: ['../../tools/setup/run.js', 'terminator-kit/workflow', '@terminator-kit/job-tools/public'],
        },
      ],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', varsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
      'no-undef': 'off',
      'no-restricted-syntax': [
        'error',
        { selector: 'ExportAllDeclaration', message: 'Name what you export.' },
      ],
    },
  },
  {
    files: ['**/*.ts'],
    ignores: [...tests, 'examples/**'],
    languageOptions: { parserOptions: { project: './tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
    },
  },
  {
    files: ['packages/**/*.ts', 'apps/**/*.ts'],
    ignores: [...tests, 'packages/process/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        ...['node:child_process', 'child_process'].map((name) => ({
          name,
          message: 'Start programs through @terminator-kit/process, so that none is left running.',
        })),
      ],
    },
  },
  { files: tests, rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
);
