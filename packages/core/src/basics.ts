// For a process that must start quickly: the index also loads the YAML reader and the secrets.
export { digestOf } from './digest.ts';
export { AutomationError, messageOf, systemCode } from './errors.ts';
export { writeAtomically } from './files/atomic-write.ts';
export { isFile } from './files/own-files.ts';
export { readTextFile } from './files/text-file.ts';
export { dataDirectory, entryPath, packageRoot, packageVersion } from './locations.ts';
export { didYouMean } from './nearest.ts';
export { isRecord } from './tools/schema.ts';
