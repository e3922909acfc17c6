import {
  Field,
  FIXED_HEADER_BYTES,
  LITTLE_ENDIAN,
  MessageType,
  type Outgoing,
  PROTOCOL_VERSION,
} from './message.ts';
import { type Type, typesOf } from './signature.ts';

const SLAB_BYTES = 65_536;
/** Room for the largest number, a length or a header field's start, with the padding before it. */
const SPARE_BYTES = 32;
const MOST_BYTES_PER_UNIT = 3;
const OBJECT_PATH = /^(?:\/|(?:\/\w+)+)$/;

/** Writes messages one after another into a slab of zeros, so that a batch of calls leaves in one write. */
export class Encoder {
  #bytes = Buffer.alloc(0);
  /** Where what has not been taken starts, where the latest message does, and where it has got to. */
  #untaken = 0;
  #start = 0;
  #at = 0;

  /** Throws, and adds nothing, if a value does not fit its type: a bus would hang up on such a message. */
  add(message: Outgoing, serial: number): void {
    this.#start = this.#at;
    try {
      this.#message(message, serial);
    } catch (error) {
      this.#bytes.fill(0, this.#start);
      this.#at = this.#start;
      throw error;
    }
  }

  /** What has been added since the last time. */
  take(): Buffer {
    const taken = this.#bytes.subarray(this.#untaken, this.#at);
    this.#untaken = this.#at;
    return taken;
  }

  #message(message: Outgoing, serial: number): void {
    const { replySerial, signature = '', body = [] } = message;
    this.#reserve(0);
    this.#bytes[this.#at] = LITTLE_ENDIAN;
    this.#bytes[this.#at + 1] = replySerial ? MessageType.reply : MessageType.call;
    this.#bytes[this.#at + 3] = PROTOCOL_VERSION;
    this.#bytes.writeUInt32LE(serial, this.#at + 8);
    this.#at += FIXED_HEADER_BYTES;
    if (message.path) this.#field(Field.path, 'o', message.path);
    if (message.interface) this.#field(Field.interface, 's', message.interface);
    if (message.member) this.#field(Field.member, 's', message.member);
    if (message.destination) this.#field(Field.destination, 's', message.destination);
    if (replySerial) this.#field(Field.replySerial, 'u', replySerial);
    if (signature) this.#field(Field.signature, 'g', signature);
    this.#bytes.writeUInt32LE(this.#length - FIXED_HEADER_BYTES, this.#start + 12);
    this.#align(8);
    const headerLength = this.#length;
    this.#values(typesOf(signature), body);
    this.#bytes.writeUInt32LE(this.#length - headerLength, this.#start + 4);
  }

  get #length(): number {
    return this.#at - this.#start;
  }

  #field(field: number, code: string, value: unknown): void {
    this.#align(8);
    this.#bytes[this.#at] = field;
    this.#bytes[this.#at + 1] = 1;
    this.#bytes[this.#at + 2] = code.charCodeAt(0);
    this.#at += 4;
    this.#basic(code, value);
  }

  #values(types: readonly Type[], values: readonly unknown[]): void {
    if (values.length !== types.length) throw new TypeError(`D-Bus expects ${types.length} values here`);
    for (let at = 0; at < types.length; at++) this.#value(types[at] as Type, values[at]);
  }

  #value({ code, alignment, parts }: Type, value: unknown): void {
    this.#align(alignment);
    if (code === 'a') this.#array(parts[0] as Type, value as unknown[]);
    else if (parts.length > 0) this.#values(parts, value as unknown[]);
    else if (code === 'v') {
      const [signature, held] = value as [string, unknown];
      this.#basic('g', signature);
      this.#values(typesOf(signature), [held]);
    } else this.#basic(code, value);
  }

  #array(element: Type, values: readonly unknown[]): void {
    const lengthAt = this.#length;
    this.#at += 4;
    this.#align(element.alignment);
    const first = this.#length;
    for (const value of values) this.#value(element, value);
    this.#bytes.writeUInt32LE(this.#length - first, this.#start + lengthAt);
  }

  #basic(code: string, value: unknown): void {
    if (typeof value === 'string' && (code === 's' || code === 'o' || code === 'g')) this.#text(code, value);
    else if (code === 'b' && typeof value === 'boolean')
      this.#at = this.#bytes.writeUInt32LE(Number(value), this.#at);
    else if (code === 'd' && Number.isFinite(value))
      this.#at = this.#bytes.writeDoubleLE(value as number, this.#at);
    else if (code === 'i' && Number.isInteger(value))
      this.#at = this.#bytes.writeInt32LE(value as number, this.#at);
    else if (code === 'u' && Number.isInteger(value))
      this.#at = this.#bytes.writeUInt32LE(value as number, this.#at);
    else throw new TypeError(`This ${typeof value} cannot be sent as D-Bus type "${code}"`);
  }

  #text(code: string, text: string): void {
    if (code === 'o' ? !OBJECT_PATH.test(text) : text.includes('\0'))
      throw new TypeError(
        code === 'o' ? `"${text}" is no object path` : 'D-Bus cannot carry a null character',
      );
    this.#reserve(text.length * MOST_BYTES_PER_UNIT);
    const first = this.#at + (code === 'g' ? 1 : 4);
    const length = this.#bytes.write(text, first);
    if (code === 'g') this.#bytes.writeUInt8(length, this.#at);
    else this.#bytes.writeUInt32LE(length, this.#at);
    this.#at = first + length + 1;
  }

  /** Every value starts with this, so it also makes room for one. */
  #align(alignment: number): void {
    this.#reserve(0);
    this.#at += -this.#length & (alignment - 1);
  }

  #reserve(bytes: number): void {
    if (this.#at + bytes + SPARE_BYTES <= this.#bytes.length) return;
    const kept = this.#bytes.subarray(this.#untaken, this.#at);
    this.#bytes = Buffer.alloc(2 * kept.length + bytes + SLAB_BYTES);
    kept.copy(this.#bytes);
    this.#start -= this.#untaken;
    this.#at -= this.#untaken;
    this.#untaken = 0;
  }
}
