export { answerOf, askOrStart, checkSessionName, closeSession, listSessions } from './control.ts';
export { type Exchange, serveSession, type Service } from './daemon.ts';
export { DEFAULT_SESSION, placesOf } from './places.ts';
export type { Caller, Remark } from './protocol.ts';
