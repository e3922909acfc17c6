const tests = ['**/*.{test,long,macos}.ts'];

/** Dead code and unused dependencies. What an entry exports to the outside is tagged `@public`. */
export default {
  ignoreExportsUsedInFile: { interface: true, type: true },
  // System programs, which set-up installs or an error names.
  ignoreBinaries: [
    'javac',
    'act',
    'cc',
    'dbus-daemon',
    'dpkg-query',
    'openssl',
    'wine',
    'wineserver',
    'x86_64-w64-mingw32-gcc',
    'xdotool',
    'xdotool',
  ],
  workspaces: {
    // What the published package installs, for the workspaces that are bundled into it.
    '.': { project: ['*.js'], ignoreDependencies: ['koffi', 'puppeteer-core', 'quickjs-wasi'] },
    '{packages,apps}/*': {
      entry: ['src/entries/*.ts', ...tests],
      project: ['src/**', '!**/fixtures/**'],
      includeEntryExports: true,
    },
    e2e: {
      // Pi, which set-up installs, gives it to its extensions.
      ignoreDependencies: ['@earendil-works/pi-ai'],
      entry: [...tests, 'windows/cases/*.ts'],
      project: ['**', '!**/fixtures/**'],
    },
    tools: {
      entry: [
        ...tests,
        'write-*.ts',
        'build/index.ts',
        'build/runtime/run-command.ts',
        'nx/{lint,typecheck}.js',

        'bench/desktop/xa11y-peer.ts',
        'github-cases/compare-with-act.ts',
      ],
      project: ['**', '!**/fixtures/**'],
    },
  },
};
