export { DriverHost } from './host.ts';
export { serveCalls } from './serve.ts';
