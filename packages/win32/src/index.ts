export { WIN } from './abi/constants.ts';
export { FUNCTIONS } from './abi/functions.ts';
export { CLASSES, INTERFACES } from './abi/interfaces.ts';
export { LAYOUTS } from './abi/layouts.ts';
export { MSAA } from './abi/msaa-constants.ts';
export { CALLBACKS, TYPES } from './abi/types.ts';
export { UIA } from './abi/uia-constants.ts';
export { batchArguments, quoteArgument } from './command-line.ts';
export {
  callOffThread,
  callSlot,
  integerFrom,
  lastingCallback,
  memoryAt,
  type NativeFunction,
  pointerFrom,
  textFrom,
  textIn,
  win,
  writeMemory,
} from './native.ts';
export { killTree, ProcessTree } from './process-tree.ts';
export {
  descendantsOf,
  isRunning,
  listProcesses,
  openProcess,
  runningSince,
  startTimeOf,
  withProcess,
} from './processes.ts';
export { sizeOf, Struct } from './struct.ts';
