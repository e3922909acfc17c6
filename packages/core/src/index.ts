export { movePath, writeAtomically } from './files/atomic-write.ts';
export {
  characterStart,
  headOf,
  shorten,
  TAIL_MARGIN_BYTES,
  tailOf,
  tailOfOutput,
  wholeCharacters,
} from './files/cuts.ts';
export { replaceFile } from './files/replace-file.ts';
export {
  type DataPath,
  type Diagnostic,
  formatDiagnostic,
  formatPosition,
  type Position,
  throwIfErrors,
} from './diagnostics.ts';
export {
  AutomationError,
  describeError,
  describeFatalError,
  type ErrorCode,
  hasCode,
  messageOf,
  systemCode,
  toAutomationError,
} from './errors.ts';
export { digestOf, isSameToken } from './digest.ts';
export { parseJson } from './parse-json.ts';
export {
  commandPath,
  dataDirectory,
  entryPath,
  packageRoot,
  packageVersion,
  shortPath,
} from './locations.ts';
export { didYouMean, nearestWord } from './nearest.ts';
export { finishesWithin } from './patterns/deadline.ts';
export { UserPattern } from './patterns/user-pattern.ts';
export { type Limit, Progress } from './progress.ts';
export { roundedKey } from './rounded-number.ts';
export {
  checkSchema,
  type Fields,
  type Infer,
  type InferFields,
  isRecord,
  objectSchema,
  type ObjectSchema,
  type Schema,
} from './tools/schema.ts';
export { Scope } from './scope.ts';
export { Concealer, NAMELESS } from './secrets/concealer.ts';
export { FingerprintFile } from './secrets/fingerprint-file.ts';
export { holdsSecret, keepWhole } from './secrets/live-secrets.ts';
export { maskError } from './secrets/mask-error.ts';
export { Secrets } from './secrets/secrets.ts';
export { SplitSecrets } from './secrets/split-secrets.ts';
export {
  decodeText,
  encodeLike,
  encodingNamed,
  MAX_TEXT_FILE_BYTES,
  readBytes,
  readTextFile,
} from './files/text-file.ts';
export { patternForAny } from './text-pattern.ts';
export { formatTable, localTime, printable } from './text-table.ts';
export { readJsonArgument } from './tools/json-argument.ts';
export {
  type Question,
  type SequenceView,
  type Tool,
  type ToolArguments,
  type ToolCall,
  type ToolDefinition,
  type ToolEffect,
  type ToolEvent,
  toolFamily,
  type ToolImage,
  type ToolResult,
} from './tools/tool.ts';
export { type DataPiece, type DataSpan, replaceData } from './tools/data-spans.ts';
export { convertToSchema, prepareArguments, type UnknownArgument } from './tools/tool-arguments.ts';
export type { CallOptions, ToolConnection } from './tools/tool-connection.ts';
export { ToolRegistry } from './tools/tool-registry.ts';
export { judgeUnknownName } from './tools/unknown-names.ts';
export { allWithTraits, type ArgumentTraits, traitsOf, withTraits } from './tools/argument-traits.ts';
export { parseYaml, type YamlSource } from './files/yaml-source.ts';
export { replaceScalars } from './files/yaml-edits.ts';
export { toYaml } from './files/to-yaml.ts';
export {
  isFile,
  namesIn,
  PRIVATE_FILE,
  PRIVATE_FOLDER,
  readJson,
  readSlice,
  unlessMissing,
} from './files/own-files.ts';
