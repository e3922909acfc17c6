export { connectRemote } from './connection.ts';
