export { isReady, runChecks, versionCheck } from './checks.ts';
export { installMissing } from './install.ts';
