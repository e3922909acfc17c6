import { namesIn } from '@terminator-kit/core';
import { basename, dirname, join } from 'node:path';
import { stepsTo } from '../paths.ts';

const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

/** Names that only tools give to a folder. */
const DEPENDENCIES = words(`
  node_modules bower_components .pnpm-store .venv __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis
  .tox .nox .eggs .gradle .next .nuxt .svelte-kit .angular .turbo .nx .parcel-cache .vite .nyc_output .dart_tool
  .stack-work dist-newstyle .zig-cache`);
/** Names that people give to folders of source too. */
const OUTPUTS = words(
  'build _build .build dist out target coverage htmlcov test-results playwright-report vendor deps venv Pods .cache .yarn zig-out',
);
const PROJECT_FILE =
  /^(package\.json|Cargo\.toml|pyproject\.toml|setup\.py|go\.mod|pom\.xml|build\.gradle(\.kts)?|CMakeLists\.txt|composer\.json|Gemfile|Podfile|mix\.exs|pubspec\.yaml|Package\.swift)$/;
const DOTNET_PROJECT = /\.(cs|fs|vb)proj$/;
const BY_PRODUCT = /(\.(py[co]|o|class|tsbuildinfo)|(^|\/)(\.DS_Store|Thumbs\.db|\.eslintcache|\.coverage))$/;

/** The folder of installed dependencies or of a tool's cache that the path is, or is in. */
export function dependencyFolderOf(path: string): string | undefined {
  return stepsTo(path).find((step) => DEPENDENCIES.has(basename(step)) || step.endsWith('.egg-info'));
}

/** The build folder that the path is in. It must stand at the top of a project: `src/build` may be source. */
export function outputFolderOf(root: string, path: string): string | undefined {
  const folders = stepsTo(path).slice(0, path.endsWith('/') ? undefined : -1);
  return folders.find((folder) => {
    const [name, parent] = [basename(folder), dirname(folder)];
    const isBeside = (file: RegExp): boolean => namesIn(join(root, parent)).some((other) => file.test(other));
    if (name === 'bin' || name === 'obj') return isBeside(DOTNET_PROJECT);
    return OUTPUTS.has(name) && (parent === '.' || isBeside(PROJECT_FILE));
  });
}

export function isByProduct(path: string): boolean {
  return BY_PRODUCT.test(path);
}
