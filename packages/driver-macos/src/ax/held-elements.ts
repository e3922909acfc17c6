import type { NodeRef } from '@terminator-kit/accessibility';
import { createHash, randomUUID } from 'node:crypto';
import type { Ref } from '../native/c-types.ts';
import type { System } from '../native/system.ts';

/** How long an element that snapshots no longer list stays usable, as a cell fetched by position must. */
const KEPT_MS = 30_000;

interface Held {
  element: Ref;
  hash: string;
  ref: NodeRef;
  seenAt: number;
}

/** The elements of one application that refs stand for, each retained once. */
export class HeldElements {
  /** The application has answered, and so has heard that it should build its tree. */
  switchedOn = false;
  readonly #system: System;
  readonly #pid: number;
  readonly #byRef = new Map<NodeRef, Held>();
  readonly #byHash = new Map<string, Held[]>();

  constructor(system: System, pid: number) {
    this.#system = system;
    this.#pid = pid;
  }

  get isEmpty(): boolean {
    return this.#byRef.size === 0;
  }

  element(ref: NodeRef): Ref | undefined {
    return this.#byRef.get(ref)?.element;
  }

  refOf(element: Ref): NodeRef | undefined {
    return this.#find(element)?.ref;
  }

  /**
   * A ref is made from facts that any process would read alike, so that it outlives this one. Hashes alone collide,
   * so the role and the parent count too.
   */
  hold(element: Ref, role: string, parent: NodeRef | undefined): NodeRef {
    const seenAt = performance.now();
    const known = this.#find(element);
    if (known) return Object.assign(known, { seenAt }).ref;
    const hash = String(this.#system.c.CFHash(element));
    const digest = createHash('sha256').update(`${hash} ${role} ${parent}`).digest('base64url');
    const derived = `${this.#pid}:${digest.slice(0, 12)}`;
    const ref = this.#byRef.has(derived) ? randomUUID() : derived;
    const held = { element: this.#system.c.CFRetain(element), hash, ref, seenAt };
    this.#byRef.set(ref, held);
    this.#byHash.set(hash, [...(this.#byHash.get(hash) ?? []), held]);
    return ref;
  }

  /** Releases the elements that the snapshot which began at that time did not find, once they are old. */
  sweep(snapshotAt: number): void {
    this.#releaseBefore(snapshotAt - KEPT_MS);
  }

  releaseAll(): void {
    this.#releaseBefore(Infinity);
  }

  #find(element: Ref): Held | undefined {
    const { c } = this.#system;
    return this.#byHash.get(String(c.CFHash(element)))?.find((held) => c.CFEqual(held.element, element));
  }

  #releaseBefore(time: number): void {
    for (const held of this.#byRef.values()) {
      if (held.seenAt >= time) continue;
      this.#system.c.CFRelease(held.element);
      this.#byRef.delete(held.ref);
      const others = this.#byHash.get(held.hash)?.filter((other) => other !== held) ?? [];
      if (others.length > 0) this.#byHash.set(held.hash, others);
      else this.#byHash.delete(held.hash);
    }
  }
}
