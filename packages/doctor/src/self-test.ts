import type { Check } from '@terminator-kit/accessibility';
import {
  AutomationError,
  Progress,
  readTextFile,
  toAutomationError,
  type ToolArguments,
  type ToolConnection,
} from '@terminator-kit/core';
import { connectLocally } from '@terminator-kit/sdk';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { type Call, openQuestions, type Step } from './open-questions.ts';
import { type Plan, planForThisSystem } from './self-test-plans.ts';

const WAIT_MS = 15_000;
/** The names that the three systems' calculators go by, in English. */
const PLUS = 'role:Button && (name:"Plus" || name:"Add" || name:"+")';
const EQUALS = 'role:Button && (name:"Equals" || name:"=")';
const ANSWER = '(role:Text || role:Edit) && (name:"50" || name:"Display is 50" || attr:Value=50)';
/** An editor guesses a file's encoding from what it already holds. */
const FIRST_LINE = `${process.platform === 'win32' ? '\uFEFF' : ''}Déjà vu\n`;
const WORD = 'Sample';
/** Enough to scroll. */
const FILLING = `${WORD} line\n`.repeat(200);
/** Windows 11's Notepad garbles quick typing, most of all after a space. */
const TYPED = 'Zoë 42 東京 and then a few more words';

interface Exercise {
  title: string;
  application: string | undefined;
  /** What to install where there is no application. */
  suggestion: string;
  args: string[];
  /** Keeps every step off the user's own documents, which the same process may have open. */
  window: string;
  /** Each needs the one before it. */
  steps: Step[];
  /** Put after the steps. One that goes wrong is only a warning. */
  questions?: Step[];
}

/** Drives real applications through the same tools that sequences call, and judges by what they show and save. */
export async function runSelfTest(signal: AbortSignal, notify: (text: string) => void): Promise<Check[]> {
  const plan = planForThisSystem();
  const folder = mkdtempSync(join(tmpdir(), 'self-test-'));
  const file = join(folder, `${basename(folder)}.txt`);
  writeFileSync(file, FIRST_LINE + (plan.dialogKeys ? FILLING : ''));
  const connection = connectLocally({ notify });
  try {
    return [
      ...(await runExercise(connection, calculating(plan.calculator), signal)),
      ...(await runExercise(connection, editing(plan, file, signal), signal)),
      ...(process.platform === 'win32' ? [await frozenWindow(signal)] : []),
    ];
  } finally {
    await connection.close().finally(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  }
}

function calculating(application: string | undefined): Exercise {
  const add = async (call: Call): Promise<string> => {
    await call('press_key', { key: '{Esc}{Esc}' });
    await call('type_into_element', { text_to_type: '42' });
    await call('click_element', { selector: PLUS });
    await call('type_into_element', { text_to_type: '8' });
    await call('invoke_element', { selector: EQUALS });
    await call('wait_for_element', { selector: ANSWER });
    return '42 + 8 shows 50, by keys, a click and an action';
  };
  const picture = async (call: Call): Promise<string> => {
    await call('highlight_element', { selector: EQUALS, text: 'Self-test' });
    const [image] = (await call('capture_screenshot', {})).images ?? [];
    if (!image) throw new AutomationError('Internal', 'The screenshot holds no picture');
    return `${image.data.length} bytes of ${image.mimeType}, under a highlight`;
  };
  const steps: Step[] = [
    ['add', add],
    ['screenshot', picture],
  ];
  return {
    title: 'Calculator',
    application,
    suggestion: 'galculator',
    args: [],
    window: 'role:Window',
    steps,
  };
}

async function frozenWindow(signal: AbortSignal): Promise<Check> {
  const name = 'Open question: frozen window';
  const { checkFrozenWindow } = await import('@terminator-kit/driver-windows');
  try {
    return { name, ...(await Progress.run({ timeoutMs: WAIT_MS, signal }, checkFrozenWindow)) };
  } catch (error) {
    return { name, status: 'warning', detail: toAutomationError(error).message };
  }
}

function editing(
  { editor: application, saveKeys, dialogKeys }: Plan,
  file: string,
  signal: AbortSignal,
): Exercise {
  const window = `role:Window && name:${basename(file, '.txt')}`;
  const selector = `${window} >> (role:Edit || role:Document) && attr:IsKeyboardFocusable && visible:true`;
  const type = async (call: Call): Promise<string> => {
    await call('type_into_element', { selector, text_to_type: TYPED, clear_before_typing: false });
    return TYPED;
  };
  const save = async (call: Call): Promise<string> => {
    await call('press_key', { selector, key: saveKeys });
    await Progress.run(
      { timeoutMs: WAIT_MS, what: 'Waiting for the file to hold the text', signal },
      (progress) => progress.poll(100, () => savedText(file).includes(TYPED)),
    );
    return 'the file holds the text';
  };
  const steps: Step[] = [
    ['type', type],
    ['save', save],
  ];
  const questions = dialogKeys ? openQuestions({ window, dialogKeys, word: WORD }) : [];
  return { title: 'Editor', application, suggestion: 'mousepad', args: [file], window, steps, questions };
}

/** An editor may remove or lock the file while it saves. */
function savedText(file: string): string {
  try {
    return readTextFile(file).normalize();
  } catch {
    return '';
  }
}

async function runExercise(
  connection: ToolConnection,
  exercise: Exercise,
  signal: AbortSignal,
): Promise<Check[]> {
  const { title, application, args, window } = exercise;
  if (!application)
    return [
      {
        name: title,
        status: 'failure',
        detail: 'none was found to test with',
        fix: `Install ${exercise.suggestion}.`,
      },
    ];
  const checks: Check[] = [];
  let target: ToolArguments = {};
  const call: Call = (tool, more) => connection.call(tool, { ...target, ...more }, { signal });
  const passes = async ([step, run]: Step, isQuestion = false): Promise<boolean> => {
    const [name, startedAt] = [`${isQuestion ? 'Open question' : title}: ${step}`, performance.now()];
    try {
      const detail = await run(call);
      checks.push({
        name,
        status: 'ok',
        detail: `${detail} (${Math.round(performance.now() - startedAt)} ms)`,
      });
      return true;
    } catch (error) {
      const { code, message, hint } = toAutomationError(error);
      checks.push({
        name,
        status: isQuestion ? 'warning' : 'failure',
        detail: `${code}: ${message}`,
        fix: hint,
      });
      return false;
    }
  };
  const open = async (): Promise<string> => {
    const { data } = await call('open_application', { app_name: application, arguments: args });
    const { pid } = (data as { application: { pid: number } }).application;
    target = { pid, selector: window, timeout_ms: WAIT_MS };
    return application;
  };
  if (!(await passes(['open', open]))) return checks;
  for (const step of exercise.steps) if (!(await passes(step))) break;
  for (const question of exercise.questions ?? []) await passes(question, true);
  await passes(['close', async () => (await call('close_element', {}), 'closed')]);
  return checks;
}
