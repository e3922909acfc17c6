export { eventually, run, runBin, start, startBin, type Started, succeeded } from './commands.ts';
export { type Home, temporaryFolder, temporaryHome } from './home.ts';
export {
  installedPackage,
  installInto,
  NODES,
  npm,
  npmProgram,
  packInto,
  pathWithNode,
} from './installed-package.ts';
export { connectClient, type Mcp, startMcp } from './mcp-client.ts';
export { startHttpAgent } from './http-agent.ts';
export { freePort } from './ports.ts';
