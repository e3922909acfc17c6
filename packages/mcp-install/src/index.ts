export { knownClients, type McpClient } from './catalog.ts';
