import type { Plugin } from 'esbuild';
import { readFileSync } from 'node:fs';
import { parseAst } from 'rollup/parseAst';

/**
 * The MCP SDK builds some two hundred zod schemas as it loads, of which a server uses few.
 * Marking each as free of effects lets the bundler drop the rest.
 */
export const dropUnusedSchemas: Plugin = {
  name: 'drop-unused-schemas',
  setup(build) {
    build.onLoad({ filter: /@modelcontextprotocol[\\/]core[\\/]dist[\\/].*\.mjs$/ }, ({ path }) => {
      let contents = readFileSync(path, 'utf8');
      const declared = parseAst(contents).body.flatMap((statement) =>
        statement.type === 'VariableDeclaration' ? statement.declarations : [],
      );
      for (const { id, init } of declared.toReversed()) {
        if (id.type !== 'Identifier' || !id.name.endsWith('Schema') || !init) continue;
        const { start, end } = init as typeof init & { start: number; end: number };
        const pure = `/* @__PURE__ */ (() => ${contents.slice(start, end)})()`;
        contents = contents.slice(0, start) + pure + contents.slice(end);
      }
      return { contents };
    });
  },
};
