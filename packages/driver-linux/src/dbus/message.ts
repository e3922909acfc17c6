export const MessageType = { call: 1, reply: 2, error: 3, signal: 4 } as const;

/** The codes of a header's fields. */
export const Field = {
  path: 1,
  interface: 2,
  member: 3,
  errorName: 4,
  replySerial: 5,
  destination: 6,
  sender: 7,
  signature: 8,
} as const;

export const LITTLE_ENDIAN = 0x6c;
export const PROTOCOL_VERSION = 1;
/** The part of a header that comes before its fields. */
export const FIXED_HEADER_BYTES = 16;

/**
 * What is sent. In `body`, a struct is an array, a dictionary an array of `[key, value]`, and a variant
 * `[signature, value]`.
 */
export interface Outgoing {
  destination?: string;
  path?: string;
  interface?: string;
  member?: string;
  /** Makes it the reply to that call. */
  replySerial?: number;
  signature?: string;
  body?: readonly unknown[];
}

/** What arrives. In `body`, a struct is an array, a dictionary an object, and a variant just its value. */
export interface Incoming {
  type: number;
  serial: number;
  replySerial: number;
  /** These four are left empty in a reply, which goes by `replySerial`. */
  sender: string;
  path: string;
  interface: string;
  member: string;
  errorName: string;
  body: unknown[];
}
