import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const SETTINGS = 'Claude/claude_desktop_config.json';

/**
 * The file that Claude Desktop reads. On Windows it is a package, whose own copy of a file hides the one in the
 * usual place. So no copy is begun while that one holds the user's servers.
 */
export function claudeDesktopSettings(config: string, localAppData: string | undefined): string {
  const usual = join(config, SETTINGS);
  const packages = localAppData && join(localAppData, 'Packages');
  if (!packages || !existsSync(packages)) return usual;
  const copies = readdirSync(packages)
    .filter((name) => /^Claude_[a-z\d]+$/i.test(name))
    .map((name) => join(packages, name, 'LocalCache/Roaming', SETTINGS));
  return [...copies, usual].find((file) => existsSync(file)) ?? copies[0] ?? usual;
}
