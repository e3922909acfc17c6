import { join, relative, sep } from 'node:path';
import ts from 'typescript';
import { executorsFor } from './folder-check.js';

const { single, batch } = executorsFor((root) => {
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
  const { fileNames, options, errors } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const host = ts.createCompilerHost(options);
  const program = ts.createProgram(fileNames, options, host);
  return (folder) => {
    const own = fileNames.filter((name) => relative(root, name).startsWith(join(folder, sep)));
    const faults = own.flatMap((name) => {
      const file = program.getSourceFile(name);
      return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
    });
    return ts.formatDiagnostics([...errors, ...program.getOptionsDiagnostics(), ...faults], host);
  };
});

export { batch, single as default };
