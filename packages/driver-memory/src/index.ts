export { MemoryDriver } from './driver.ts';
export type { Application } from './model/application.ts';
export { addControl, type ControlSpec, removeControl, table } from './model/control.ts';
