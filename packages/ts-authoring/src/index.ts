export { checkBeforeRun } from './before-run.ts';
export { typecheckTool } from './tool.ts';
