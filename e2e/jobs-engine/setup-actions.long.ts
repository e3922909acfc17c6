// The real installer and the real tools, fetched from conda-forge.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ciProject, note } from './testing/ci-project.ts';

const FETCHING_MS = 900_000;
/** A machine that reaches conda-forge through a mirror or a proxy says so in these. */
const network = Object.entries(process.env).filter(([name]) => /proxy|ssl|_ca_|^conda|^mamba/i.test(name));

function realProject(files = {}) {
  const p = ciProject(files);
  Object.assign(p.env, Object.fromEntries(network));
  return p;
}

test(
  'a matrix over three Node versions runs on three, and fetches each once',
  async () => {
    const p = realProject();
    const steps = [
      { uses: 'actions/setup-node@v6', with: { 'node-version': '${{ matrix.node }}' } },
      note(
        `$(node -p 'parseInt(process.versions.node)') $(npm version --json | grep -c '"node": "\${{ matrix.node }}')`,
      ),
    ];
    const strategy = { matrix: { node: [16, 18, 22] } };
    const first = await p.runSteps(steps, { parallel: 3 }, { strategy });
    expect(first.noted.sort()).toEqual(['16 1', '18 1', '22 1']);
    const second = await p.runSteps(steps, {}, { strategy });
    expect(second.noted).toEqual(['16 1', '18 1', '22 1']);
    expect([first, second].map(({ log }) => log.match(/Fetching node/g)?.length)).toEqual([3, undefined]);
    expect(existsSync(join(p.env.HOME, '.conda'))).toBe(false);
  },
  FETCHING_MS,
);

test(
  "Python is the version of the project's file, and what one job installs the next does not see",
  async () => {
    const wheel = `import zipfile
with zipfile.ZipFile('tiny-1-py3-none-any.whl', 'w') as z:
    z.writestr('tiny.py', '')
    z.writestr('tiny-1.dist-info/METADATA', 'Metadata-Version: 2.1\\nName: tiny\\nVersion: 1\\n')
    z.writestr('tiny-1.dist-info/WHEEL', 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n')
    z.writestr('tiny-1.dist-info/RECORD', '')
`;
    const p = realProject({
      'pyproject.toml': '[project]\nrequires-python = ">=3.9,<3.10"\n',
      'wheel_maker.py': wheel,
    });
    const probe = note('$(python -c "import tiny" 2>/dev/null && echo has || echo lacks)');
    const steps = [
      { uses: 'actions/setup-python@v6', with: { 'python-version-file': 'pyproject.toml' } },
      note('$(python -V | cut -d. -f1,2)'),
      probe,
      {
        run: 'python wheel_maker.py && pip install --no-index --disable-pip-version-check ${{ matrix.flag }} *.whl',
      },
      probe,
    ];
    const { noted } = await p.runSteps(steps, {}, { strategy: { matrix: { flag: ['--user', '--quiet'] } } });
    expect(noted).toEqual(['Python 3.9', 'lacks', 'has', 'Python 3.9', 'lacks', 'has']);
    expect(existsSync(join(p.env.HOME, '.local'))).toBe(false);
  },
  FETCHING_MS,
);

test(
  'Go follows go.mod, has cgo, and installs programs for the job alone',
  async () => {
    const main = 'package main\nimport "runtime"\nfunc main() { print(runtime.Version()) }\n';
    const p = realProject({
      'go.mod': 'module example.invalid/hello\n\ngo 1.21\n\ntoolchain go1.22.12\n',
      'main.go': main,
    });
    const { noted } = await p.runSteps([
      { uses: 'actions/setup-go@v6', with: { 'go-version-file': 'go.mod' } },
      { run: 'go install .' },
      note('$(hello 2>&1) $(go env CGO_ENABLED)'),
    ]);
    expect(noted).toEqual(['go1.22.12 1']);
    expect(existsSync(join(p.env.HOME, 'go', 'bin'))).toBe(false);
  },
  FETCHING_MS,
);

test(
  'Java 8 and 21 each compile and run',
  async () => {
    const source =
      'class A { public static void main(String[] a) { System.out.print(System.getProperty("java.specification.version")); } }';
    const steps = [
      {
        uses: 'actions/setup-java@v5',
        with: { distribution: 'temurin', 'java-version': '${{ matrix.java }}' },
      },
      { run: '"$JAVA_HOME/bin/javac" A.java' },
      note('$(java A)'),
    ];
    const { noted } = await realProject({ 'A.java': source }).runSteps(
      steps,
      {},
      { strategy: { matrix: { java: [8, 21] } } },
    );
    expect(noted).toEqual(['1.8', '21']);
  },
  FETCHING_MS,
);
