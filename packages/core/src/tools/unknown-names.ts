import { distance } from 'fastest-levenshtein';
import { didYouMean } from '../nearest.ts';

const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** A name with one of these words says where to act. */
const TARGET_WORDS = setOf(`
  index nth match occurrence instance position offset coordinates x y row column cell line
  selector locator xpath role element automation parent within scope root target
  window title tab frame app application process pid hwnd handle browser profile monitor display screen
  cwd workdir dir directory folder path file filename url host user button modifiers`);

/** A name with one of these says how much to do, or whether to. */
const LIMIT_WORDS = setOf(`
  if unless when condition only skip confirm enabled disabled sandbox safe exact
  append prepend overwrite clobber replace clear keep preserve backup create exists existing mode force
  limit max count first last once timeout`);

/** Beside a selector these narrow it down. Elsewhere they are a step's label. */
const NAMING_WORDS = setOf('name id text label');

/** These are about the reply, a pause or a remark, whatever else the name says: `wait_for_window`. */
const HARMLESS_WORDS = setOf(`
  include return log highlight screenshot verify wait retry retries description comment note`);

const REHEARSAL = /dryrun|^(?:dry|simulate|preview|noop|whatif|readonly|checkonly|validateonly)$/;

/** Beside a step's own keys, these can only be meant to switch it off or on. */
const SWITCH = /^(?:enabled?|disabled?|skip|skipped|skipif|unless|onlyif|runif)$/;

export interface NameSetting {
  /** The names that do something in this place. */
  known: readonly string[];
  /** The map that the unknown name stands in. */
  beside: object;
  fromFile: boolean;
  /** A tool's argument, and not a key of a sequence or a step, where people keep notes of their own. */
  isArgument: boolean;
}

export interface NameVerdict {
  /** Going on without it could do what its writer did not ask for. */
  matters: boolean;
  /** A sentence with its leading space, or nothing. */
  suggestion: string;
}

/**
 * Whoever makes a call can mend it at once, so there every unknown name matters. Terminator ignored them,
 * and its files are full of made-up ones: in a file only a slip or a name that would change the action does.
 */
export function judgeUnknownName(name: string, setting: NameSetting): NameVerdict {
  const { known, beside, fromFile, isArgument } = setting;
  const meant = known.find((real) => !Object.hasOwn(beside, real) && isSlipFor(name, real, isArgument));
  const isSwitch = REHEARSAL.test(fold(name)) || (known.includes('if') && SWITCH.test(fold(name)));
  if (isSwitch && meant === undefined)
    return { matters: true, suggestion: known.includes('if') ? ' Only "if" decides whether this runs.' : '' };
  return {
    matters: !fromFile || meant !== undefined || (isArgument && steers(name, known)),
    suggestion: didYouMean(meant ?? name, known),
  };
}

/** Case, `_` and `-` count for nothing. Then one letter may be wrong, two in a long name, or two swapped. */
function isSlipFor(name: string, real: string, mayLackUnit: boolean): boolean {
  const [typed, wanted] = [fold(name), fold(real)];
  if (typed === wanted || (mayLackUnit && real.endsWith('_ms') && `${typed}ms` === wanted)) return true;
  const apart = distance(typed, wanted);
  // One letter turns a short word into another word, as with `end` and `env`, unless it is only doubled.
  if (wanted.length <= 3 && apart === 1) return typed.replace(/(.)\1/, '$1') === wanted;
  return apart === 1 || (apart === 2 && (wanted.length >= 9 || lettersOf(typed) === lettersOf(wanted)));
}

function steers(name: string, known: readonly string[]): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
  if (words.some((word) => HARMLESS_WORDS.has(word))) return false;
  if (NAMING_WORDS.has(fold(name))) return known.includes('selector');
  return words.some((word) => TARGET_WORDS.has(word) || LIMIT_WORDS.has(word));
}

function fold(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

function lettersOf(word: string): string {
  return word.split('').sort().join('');
}
