import { objectSchema, withTraits } from '@terminator-kit/core';
import { awkwardTexts, runWithEach } from './testing/received.ts';
import { execute, script, workbench } from './testing/sequence.ts';

const values = awkwardTexts(25);
const shell = (run, more = {}) => ({ tool_name: 'run_command', arguments: { run, ...more } });

describe.each(['bash', 'sh'])('in %s a value is one word', (name) => {
  const show = String.raw`printf '%s\0'`;
  const end = String.raw`printf '\0'`;
  test.each([
    [`${show} V`, 'V'],
    [`${show} a/V.txt # it's V`, 'a/V.txt'],
    [`${show} "it's $V C:\\V"`, "it's $V C:\\V"],
    [`${show} 'say "V" $HOME'`, 'say "V" $HOME'],
    [`${show} "$(printf %s. 'V')"`, 'V.'],
    [`${show} "$(case a in a) printf %s. V;; esac)"`, 'V.'],
    [`x=\`printf %s. V\`; ${show} "$x-V"`, 'V.-V'],
    [`${show} "\${unset:-V}"`, 'V'],
    [`cat <<EOF\nit's V $((1 + 1))\nEOF\n${end}`, "it's V 2\n"],
    [`cat <<-'EOF'; ${end}\n\t$HOME \`a\` \\V \\\n\tEOF`, '$HOME `a` \\V \\\n'],
    ...(name === 'bash'
      ? [
          [`${show} $'\\t\\'-V'`, "\t'-V"],
          [`cat <<< V; ${end}`, 'V\n'],
        ]
      : []),
  ])('%j', async (line, expected) => {
    const { stdout } = await runWithEach(values, { shell: name }, line);
    expect(stdout.split('\0').slice(0, -1)).toEqual(
      values.map((value) => expected.replace(/\bV\b/g, () => value)),
    );
  });
});

test.each([
  'echo $(( {{n}} + 1 ))',
  '[[ {{n}} -gt 1 ]] && echo 3',
  'let x={{n}}+1; echo $x',
  'a=123; echo ${a:{{n}}}',
])('%s takes only a number', async (run) => {
  const withN = async (n) => (await execute({ steps: [shell(run)], inputs: { n } })).record;
  expect((await withN('2')).env.stdout).toBe('3\n');
  expect((await withN('a[$(echo 1)]')).failure.error).toContain('not a whole number');
});

describe('in a script a value is never code', () => {
  const javascript =
    "[V, 'V', \"<V>\", `$V${1}`, String.raw`C:\\V`, Object.keys({ 'V': 1 })[0], /^V$/.test(V)], // V";
  const fromJavaScript = (v) => [v, v, `<${v}>`, `$${v}1`, `C:\\${v}`, v, true];
  const python = `[V, 'V', """<V>""", f"{1}-V", r'C:\\V', b'V'.decode()], # V`;
  const fromPython = (v) => [v, v, `<${v}>`, `1-${v}`, `C:\\${v}`, v];
  const list = (lines) => `[\n${lines.join('\n')}\n]`;

  test.each([
    ['javascript', javascript, fromJavaScript],
    ['typescript', javascript, fromJavaScript],
    ['quickjs', javascript, fromJavaScript],
    ['python', python, fromPython],
  ])('engine %s', async (engine, line, expected) => {
    const { result } = await runWithEach(values, { engine }, line, (lines) => `return ${list(lines)}`);
    expect(result).toEqual(values.map(expected));
  });

  test.each([
    ['node', javascript, 'console.log(JSON.stringify(', fromJavaScript],
    ['python', python, 'import json; print(json.dumps(', fromPython],
  ])('shell %s', async (name, line, print, expected) => {
    const { stdout } = await runWithEach(
      values,
      { shell: name },
      line,
      (lines) => `${print}${list(lines)}))`,
    );
    expect(JSON.parse(stdout)).toEqual(values.map(expected));
  });

  test.each(['js', 'python'])(
    'in %s other values keep their type, and are JSON in a string',
    async (engine) => {
      const others = [-1.5, true, null, { a: ["it's", null] }];
      const { result } = await runWithEach(
        others,
        { engine },
        "[V, 'V'],",
        (lines) => `return ${list(lines)}`,
      );
      expect(result).toEqual(others.map((value) => [value, JSON.stringify(value)]));
    },
  );

  test('nor in the output parser, or under an older name of the argument', async () => {
    const steps = [{ tool_name: 'run_command', arguments: { command: 'printf %s {{v}}' } }];
    const { record } = await execute({
      steps,
      inputs: { v: values[1] },
      output: "return [stdout, '{{v}}', {{v}}]",
    });
    expect(record.parsed_output).toEqual([values[1], values[1], values[1]]);
  });
});

test('raw() and a whole command are syntax', async () => {
  const steps = [
    shell('${{ raw(words) }}; echo c', {}),
    script('return { first: stdout, sum: {{ raw(sum) }} }'),
    shell('{{words}}\n'),
  ];
  const { record } = await execute({ steps, inputs: { words: 'echo a; echo b', sum: '1 + 2' } });
  expect(record.env).toMatchObject({ first: 'a\nb\nc\n', sum: 3, stdout: 'a\nb\n' });
});

describe('selectors and keys', () => {
  const inputs = {
    link: 'name:a || name:b',
    word: 'Enter',
    letter: 's',
    odd: '{Tab}(',
    two: 'a\tb',
    blank: '',
  };
  const selectors = { row: 'name:{{link}}', unused: 'Button|{{blank}}' };
  const encoded = String.raw`name:name\u{3a}a \u{7c}\u{7c} name\u{3a}b`;
  async function given(args) {
    const { registry, execute: run } = workbench();
    const fields = {
      selector: withTraits({ kind: 'selector' }, { type: 'string' }),
      others: withTraits({ kind: 'selector' }, {}),
      key: withTraits({ kind: 'keys' }, { type: 'string' }),
    };
    let got;
    const note = async (received) => ({ data: (got = received) });
    registry.add({ name: 'act', effect: 'input', description: '', input: objectSchema(fields), run: note });
    const { failure } = await run({ steps: [{ tool_name: 'act', arguments: args }], inputs, selectors });
    return failure?.error ?? Object.values(got)[0];
  }

  test.each([
    [{ selector: '{{link}}' }, inputs.link],
    [{ selector: 'window:x >> {{link}} >> nth:0' }, `window:x >> ${inputs.link} >> nth:0`],
    [{ selector: 'role:Edit && ({{ raw(link) }})' }, `role:Edit && (${inputs.link})`],
    [{ selector: 'name:{{link}}' }, encoded],
    [{ selector: 'role:Edit && {{selectors.row}}' }, `role:Edit && ${encoded}`],
    [{ selector: 'name:"a >> {{odd}} >> b"' }, 'name:"a >> \\{Tab}( >> b"'],
    [{ others: '{{link}}, {{link}}' }, `${inputs.link}, ${inputs.link}`],
    [{ others: '["name:{{link}}"]' }, [encoded]],
    [{ key: '{{odd}}' }, inputs.odd],
    [{ key: '{Home}{{odd}}{Enter}' }, '{Home}{{}Tab{}}{(}{Enter}'],
    [{ key: 'Ctrl+{{letter}}' }, 'Ctrl+s'],
    [{ key: 'Ctrl+{{ raw(word) }}' }, 'Ctrl+Enter'],
    [{ key: '{${{word}}}' }, expect.stringContaining('would be pressed as keys')],
    [{ key: '{Home}{{two}}' }, expect.stringContaining('would be pressed as keys')],
  ])('%j gives %j', async (args, expected) => expect(await given(args)).toEqual(expected));
});
