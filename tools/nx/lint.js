import { ESLint } from 'eslint';
import { executorsFor } from './folder-check.js';

const { single, batch } = executorsFor((root) => {
  const eslint = new ESLint({ cwd: root });
  return async (folder) => (await eslint.loadFormatter()).format(await eslint.lintFiles([folder]));
});

export { batch, single as default };
