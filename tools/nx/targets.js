// An Nx plugin that gives every workspace the same targets, so that a new package needs no set-up of its own.
import { globSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Built whole, since only the one bundled package is published. */
const BUILD = { projects: ['terminator-kit'], target: 'build' };
const JEST = 'npm run -s jest --';

/** @type {import('@nx/devkit').CreateNodesV2} */
export const createNodesV2 = [
  '{packages/*,apps/*,tools,e2e}/package.json',
  (manifests, _options, { workspaceRoot }) =>
    manifests.map((manifest) => {
      const folder = dirname(manifest);
      return [
        manifest,
        { projects: { [folder]: { targets: targetsOf(folder, join(workspaceRoot, folder)) } } },
      ];
    }),
];

/**
 * @param {string} folder
 * @param {string} path
 * @returns {Record<string, import('@nx/devkit').TargetConfiguration>}
 */
function targetsOf(folder, path) {
  // These run the built commands, and read the docs and examples.
  const seesAll = !folder.includes('/');
  const test = {
    command: `${JEST} --roots=${folder}${seesAll ? '' : ' --runInBand'}`,
    cache: true,
    inputs: seesAll ? ['everything'] : ['default', '^default', 'testSetup'],
    dependsOn: [BUILD],
    // They have two workers of their own, and a third would slow the applications that they drive.
    parallelism: !seesAll,
  };
  const typecheck = {
    executor: '@terminator-kit/tools:typecheck',
    cache: true,
    inputs: ['source', '^source', 'typeSetup'],
  };
  return {
    build: { executor: 'nx:noop', dependsOn: [BUILD] },
    lint: {
      executor: '@terminator-kit/tools:lint',
      cache: true,
      inputs: ['default', '^source', 'typeSetup', 'lintSetup'],
    },
    ...(globSync('**/*.test.ts', { cwd: path, exclude: ['node_modules'] }).length > 0 && { test }),
    // Tests are not type-checked, and e2e holds nothing else.
    ...(folder !== 'e2e' && { typecheck }),
  };
}
