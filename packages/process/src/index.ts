export { startDetached } from './detached-program.ts';
export { without } from './environment.ts';
export { withLock } from './lock.ts';
export { endGroup, isGroupRunning, signalGroup, spawnGroup } from './process-group.ts';
export {
  identifyChild,
  isAlive,
  isGroupAlive,
  ownIdentity,
  type ProcessIdentity,
} from './process-identity.ts';
export { listProcesses } from './process-table.ts';
export { outputOf, type ProgramOptions, type ProgramResult, runProgram } from './run-program.ts';
export { findWindowsProgram, variableOf, windowsCommand } from './windows-command.ts';
export { confineGroup } from './windows-group.ts';
