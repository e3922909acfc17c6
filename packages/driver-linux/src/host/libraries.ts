import koffi, { type LibraryHandle } from 'koffi';
import { type Dependency, missingDependency } from './programs.ts';

export type Pointer = bigint;

const RTLD_LAZY = 0x1;
const RTLD_NODELETE = 0x1000;

export function loadLibrary(name: Dependency, purpose: string): LibraryHandle {
  try {
    // A worker thread that ends unloads its libraries before their thread-local destructors have run.
    koffi.load(null).func('void *dlopen(const char *, int)')(name, RTLD_LAZY | RTLD_NODELETE);
    return koffi.load(name);
  } catch {
    throw missingDependency(purpose, [name]);
  }
}
