export { startDetached } from './detached-program.ts';
export { without } from './environment.ts';
export { FairLock } from './fair-lock.ts';
export { endFamilies, isFamilyRunning, isGroupRunning } from './family/ending.ts';
export type { Family } from './family/family.ts';
export { MARK_FD, replaceEnvironment } from './family/marks.ts';
export { findProcess } from './family/process-table.ts';
export { identifyChild, isAlive, ownIdentity, sinceOurStart } from './identity.ts';
export { type Lock, tryLock, waitForLock, withLock } from './lock.ts';
export {
  outputOf,
  type ProgramOptions,
  type ProgramResult,
  runOnOurTerminal,
  runProgram,
} from './run-program.ts';
export { ProcessScope } from './scope.ts';
export { shellScriptIn } from './shell-script.ts';
export { type Exit, type StartOptions, startProcess, type Supervised } from './supervised.ts';
export { nodeProgram, removeAfterDeath, removeOnDeath } from './watchdog.ts';
export { findWindowsProgram, variableOf, windowsCommand } from './windows-command.ts';
export { completeWindowsEnvironment } from './windows-environment.ts';
