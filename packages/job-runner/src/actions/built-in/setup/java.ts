import { readTextFile } from '@terminator-kit/core';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import coerce from 'semver/functions/coerce.js';
import type { Tool } from './tool.ts';

/** Builds of the same OpenJDK sources, with the HotSpot machine and no additions that a build relies on. */
const PLAIN_BUILDS =
  'temurin adopt adopt-hotspot zulu liberica microsoft corretto oracle oracle-openjdk sapmachine dragonwell kona'.split(
    ' ',
  );

export const java: Tool = {
  name: 'java',
  condaPackage: 'openjdk',
  condaFolders: [join('lib', 'jvm', 'bin'), join('Library', 'lib', 'jvm', 'bin')],
  inputs: [
    ...['distribution', 'java-package', 'set-default', 'overwrite-settings', 'job-status'],
    ...['cache-jdk', 'cache-path', 'cache-read-only', 'show-download-progress', 'problem-matcher'],
  ],
  lockFiles: {
    maven: ['**/pom.xml'],
    gradle: ['**/*.gradle*', '**/gradle-wrapper.properties'],
    sbt: ['**/*.sbt', '**/project/build.properties'],
  },
  versionsIn(path) {
    if (basename(path) !== '.sdkmanrc') return undefined;
    return /^java\s*=\s*([\d.]+)/m.exec(readTextFile(path))?.slice(1, 2) ?? [];
  },
  understand(text) {
    if (text === 'latest') return { range: '*', behindNewest: 0 };
    return { range: modernNumber(text.replace(/^[a-z][\w-]*-(?=\d)/i, '').replace(/\+.*/, '')) };
  },
  objection({ distribution, 'java-package': kind }) {
    if (distribution && !PLAIN_BUILDS.includes(distribution.toLowerCase()))
      return `"distribution: ${distribution}" cannot be had here; only plain builds of OpenJDK can`;
    if (kind && kind !== 'jdk' && kind !== 'jre') return `"java-package: ${kind}" cannot be had here`;
    return undefined;
  },
  async *find(ask) {
    const printed = (await ask('java', '-XshowSettings:properties', '-version')) ?? '';
    const property = (name: string): string =>
      new RegExp(`java\\.${name} = (.*)`).exec(printed)?.[1]?.trim() ?? '';
    const version = coerce(modernNumber(property('version')))?.version;
    const location = property('home').replace(/[/\\]jre$/, '');
    const bin = join(location, 'bin');
    if (version && ['javac', 'javac.exe'].some((name) => existsSync(join(bin, name))))
      yield { version, location, bin };
  },
  use({ version, location, bin }, { active, inputs }) {
    const { outputs, env, paths } = active.exports;
    Object.assign(outputs, { version, path: location, distribution: inputs.distribution ?? '' });
    env[`JAVA_HOME_${parseInt(version)}_${process.arch.toUpperCase()}`] = location;
    if (inputs['set-default']?.toLowerCase() === 'false') return;
    env.JAVA_HOME = location;
    paths.push(bin);
  },
};

/** Java 8 calls itself `1.8.0_472`. */
function modernNumber(version: string): string {
  return version.replace(/^1\.(?=[5-8]\b)/, '').replace('.0_', '.0.');
}
