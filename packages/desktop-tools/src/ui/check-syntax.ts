import { parseKeys } from '@terminator-kit/accessibility';
import { describeError, type Fields, type Tool, type ToolArguments, traitsOf } from '@terminator-kit/core';
import { requireProvableAbsence } from '@terminator-kit/desktop';
import { parseSelector } from '@terminator-kit/selector';

type Problems = ReturnType<NonNullable<Tool['check']>>;

/** Reports each malformed selector or key among a call's arguments, before anything is done. */
export function checkSyntax(fields: Fields, args: ToolArguments): Problems {
  return Object.keys(fields).flatMap((argument) => {
    const { kind } = traitsOf(fields, argument);
    return [args[argument]].flat().flatMap((text): Problems => {
      if (typeof text !== 'string') return [];
      try {
        if (kind === 'keys') parseKeys(text);
        else if (kind === 'selector' && !standsForTarget(argument, text)) parseSelector(text);
        if (argument === 'verify_element_not_exists' && text.trim()) requireProvableAbsence(text);
        return [];
      } catch (error) {
        const code = kind === 'selector' ? 'InvalidSelector' : undefined;
        return [{ argument, message: describeError(error), code }];
      }
    });
  });
}

function standsForTarget(argument: string, text: string): boolean {
  return text.trim() === '' || (argument === 'tree_from_selector' && text === 'true');
}
