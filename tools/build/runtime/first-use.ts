/** Stands in for a module until one of its names is read, and from then on inherits them. */
export function onFirstUse(load: () => object): object {
  const get = (_: object, name: string | symbol): unknown =>
    Reflect.get(Object.setPrototypeOf(standIn, load()) as object, name);
  const standIn = Object.create(new Proxy({}, { get })) as object;
  return standIn;
}
