import { Field, FIXED_HEADER_BYTES, type Incoming, LITTLE_ENDIAN, MessageType } from './message.ts';
import { type Type, typesOf } from './signature.ts';

const BIG_ENDIAN = 0x42;
/** The specification's limit. */
const MAX_MESSAGE_BYTES = 2 ** 27;
const EMPTY = Buffer.alloc(0);

/** Cuts a connection's bytes into messages. It throws on any that break the format, and is of no use after that. */
export class Decoder {
  /** The start of a message that has yet to arrive whole, and how many bytes must be there before another look. */
  #held: Buffer[] = [];
  #heldBytes = 0;
  #awaitedBytes = 0;
  #bytes: Buffer = EMPTY;
  #view: DataView = new DataView(EMPTY.buffer);
  #littleEndian = true;
  #start = 0;
  #at = 0;
  #end = 0;

  /** `chunk` may be written over once this returns. */
  read(chunk: Buffer): Incoming[] {
    const messages: Incoming[] = [];
    if (this.#heldBytes + chunk.length < this.#awaitedBytes) return (this.#hold(chunk), messages);
    const bytes = this.#heldBytes > 0 ? Buffer.concat([...this.#held.splice(0), chunk]) : chunk;
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#heldBytes = this.#start = 0;
    while ((this.#awaitedBytes = this.#measure()) <= bytes.length - this.#start) {
      this.#end = this.#start + this.#awaitedBytes;
      messages.push(this.#message());
      this.#start = this.#end;
    }
    if (this.#start < bytes.length) this.#hold(bytes.subarray(this.#start));
    return messages;
  }

  #hold(bytes: Buffer): void {
    this.#held.push(Buffer.from(bytes));
    this.#heldBytes += bytes.length;
  }

  /** The next message's length, or the least that would tell it. */
  #measure(): number {
    if (this.#bytes.length - this.#start < FIXED_HEADER_BYTES) return FIXED_HEADER_BYTES;
    const order = this.#bytes[this.#start];
    this.#littleEndian = order === LITTLE_ENDIAN;
    const fields = Math.ceil(this.#wordAt(12) / 8) * 8;
    const length = FIXED_HEADER_BYTES + fields + this.#wordAt(4);
    if ((!this.#littleEndian && order !== BIG_ENDIAN) || length > MAX_MESSAGE_BYTES) throw malformed();
    return length;
  }

  #wordAt(offset: number): number {
    return this.#view.getUint32(this.#start + offset, this.#littleEndian);
  }

  #message(): Incoming {
    const type = this.#view.getUint8(this.#start + 1);
    const message: Incoming = {
      type,
      serial: this.#wordAt(8),
      replySerial: 0,
      sender: '',
      path: '',
      interface: '',
      member: '',
      errorName: '',
      body: [],
    };
    const isReply = type === MessageType.reply || type === MessageType.error;
    let signature = '';
    this.#at = this.#start + FIXED_HEADER_BYTES;
    for (const end = this.#at + this.#wordAt(12); this.#at < end;) {
      // A field of ours is its code and a signature of one letter, in four bytes, and then its value.
      const field = this.#view.getUint8(this.#step(8, 1));
      if (field > Field.signature) {
        this.#variant();
        continue;
      }
      this.#at += 3;
      if (field === Field.signature) signature = this.#signature();
      else if (field === Field.replySerial) message.replySerial = this.#word();
      else if (field === Field.errorName) message.errorName = this.#text(this.#word());
      else if (isReply || field === Field.destination) this.#step(1, this.#word() + 1);
      else if (field === Field.sender) message.sender = this.#text(this.#word());
      else if (field === Field.path) message.path = this.#text(this.#word());
      else if (field === Field.interface) message.interface = this.#text(this.#word());
      else message.member = this.#text(this.#word());
    }
    this.#step(8, 0);
    message.body = this.#values(typesOf(signature));
    return message;
  }

  #values(types: readonly Type[]): unknown[] {
    const values: unknown[] = [];
    for (let at = 0; at < types.length; at++) values.push(this.#value(types[at] as Type));
    return values;
  }

  #value(type: Type): unknown {
    switch (type.code) {
      case 's':
      case 'o':
        return this.#text(this.#word());
      case 'u':
      case 'h':
        return this.#word();
      case 'i':
        return this.#word() | 0;
      case '(':
      case '{':
        this.#step(8, 0);
        return this.#values(type.parts);
      case 'a':
        return this.#array(type.parts[0] as Type);
      case 'v':
        return this.#variant();
      case 'b':
        return this.#word() !== 0;
      case 'g':
        return this.#signature();
      default:
        return this.#rareNumber(type);
    }
  }

  #rareNumber({ code, alignment: size }: Type): number {
    const [view, at, littleEndian] = [this.#view, this.#step(size, size), this.#littleEndian];
    if (code === 'd') return view.getFloat64(at, littleEndian);
    if (code === 'n') return view.getInt16(at, littleEndian);
    if (code === 'q') return view.getUint16(at, littleEndian);
    if (code === 'x') return Number(view.getBigInt64(at, littleEndian));
    return code === 't' ? Number(view.getBigUint64(at, littleEndian)) : view.getUint8(at);
  }

  #array(element: Type): unknown {
    const length = this.#word();
    const end = this.#step(element.alignment, 0) + length;
    const values: unknown[] = [];
    while (this.#at < end) values.push(this.#value(element));
    return element.code === '{' ? Object.fromEntries(values as [string, unknown][]) : values;
  }

  #variant(): unknown {
    return this.#values(typesOf(this.#signature()))[0];
  }

  #signature(): string {
    const length = this.#view.getUint8(this.#step(1, 1));
    // Most have one letter, which is not worth a call into Node.
    return length === 1 ? String.fromCharCode(this.#view.getUint8(this.#step(1, 2))) : this.#text(length);
  }

  #text(length: number): string {
    const at = this.#step(1, length + 1);
    return length === 0 ? '' : this.#bytes.toString('utf8', at, at + length);
  }

  #word(): number {
    return this.#view.getUint32(this.#step(4, 4), this.#littleEndian);
  }

  /** Passes over the padding and the next `size` bytes, and gives where those start. */
  #step(alignment: number, size: number): number {
    const at = this.#at + ((this.#start - this.#at) & (alignment - 1));
    this.#at = at + size;
    if (this.#at > this.#end) throw malformed();
    return at;
  }
}

function malformed(): Error {
  return new Error('A D-Bus message is malformed');
}
