export { commandTools } from './command-tools.ts';
export { fillJavaScript } from './data/javascript.ts';
export type { DesktopLink, DesktopReply, DesktopRequest, DesktopTransport } from './desktop-link.ts';
export { DEFAULT_SCRIPT_TIMEOUT_MS, runScript, type ScriptContext } from './engines.ts';
export { envUpdates, returnedObject, scriptInputs } from './script-inputs.ts';
export { findScriptFile, stripTypes } from './script-source.ts';
export { StoppableRegistry } from './stoppable-registry.ts';
export { ScriptHost } from './script-host.ts';
export { relayedEvent } from './workflow-events.ts';
