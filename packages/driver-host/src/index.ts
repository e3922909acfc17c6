export { DriverHost } from './host.ts';
export { serveCalls } from './serve.ts';
export { type Listener, serveListener, startListener } from './listener.ts';
