const unloaded = new Set<() => object>();

/** Stands in for a module until one of its names is read, and from then on inherits them. */
export function onFirstUse(load: () => object): object {
  const become = (): object => {
    unloaded.delete(become);
    return Object.setPrototypeOf(standIn, load()) as object;
  };
  const get = (_: object, name: string | symbol): unknown => Reflect.get(become(), name);
  const standIn = Object.create(new Proxy({}, { get })) as object;
  unloaded.add(become);
  return standIn;
}

/** For a process that lasts: an upgrade may take the files away before it needs them. */
export function loadTheRest(): void {
  for (const become of unloaded) {
    try {
      become();
    } catch {
      // Whoever reads a name gets the error.
    }
  }
}
