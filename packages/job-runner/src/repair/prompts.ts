import { headOf, shorten, tailOf } from '@terminator-kit/core';
import type { Repair } from './machine.ts';

/** The whole prompt travels in one environment variable. */
const MAX_ISSUE_LENGTH = 24_000;

const REPAIR_NOTES = `## Repair {{id}}

The job "{{raisedBy}}" found a problem, so the jobs from "{{restartFrom}}" through "{{lastJudge}}" run again.
{{#if isTriage}}
You triage it before they do. Anything you write to {{directory}}/fix.md is added to the report that they get.
{{/if}}
This is the report, which is kept in {{issueFile}}:

{{issue}}
{{#if mayStop}}

If no job here can clear the problem, stop the workflow by writing {{directory}}/fix.md like this:

---
status: stop
---
What blocks the work, and what a person must do to clear it.
{{/if}}
{{#if mayProceed}}

If your change needs none of the jobs between yours and a later one, write {{directory}}/proceed.md with the
front matter "proceed-to: <job>" and a note on why. You cannot go past "{{nextJudge}}".
{{/if}}`;

export interface Audience {
  isTriage: boolean;
  mayStop: boolean;
  mayProceed: boolean;
  directory: string;
  issueFile: string;
}

export async function repairNotes(repair: Repair, audience: Audience): Promise<string> {
  const { default: handlebars } = await import('handlebars');
  const half = MAX_ISSUE_LENGTH / 2;
  const issue =
    repair.issue.length > MAX_ISSUE_LENGTH
      ? `${headOf(repair.issue, half)}\n[shortened: the file has all of it]\n${tailOf(repair.issue, half)}`
      : repair.issue;
  return handlebars.compile(REPAIR_NOTES, { noEscape: true })({
    ...repair,
    ...audience,
    issue: issue.replaceAll('\0', ''),
    nextJudge: repair.judges[0],
    lastJudge: repair.judges.at(-1),
  });
}

export function revisionNotes(request: string | undefined): string {
  if (request === undefined) return '';
  return `## Revision\n\nThe work so far is in place, and has been sent back with this:\n\n${shorten(request, MAX_ISSUE_LENGTH)}`;
}

export function decisionInstructions(restartTargets: readonly string[]): string {
  return [
    'Before you finish, record how this step went by running one of these shell commands:',
    '- workflow-mcp step complete --summary "<what you did>"',
    ...(restartTargets.length > 0
      ? [
          `- workflow-mcp step fix --restart-from <job> --reason "<what is wrong>", to have work redone from one of: ${restartTargets.join(', ')}`,
        ]
      : []),
    '- workflow-mcp step fail --reason "<why it cannot be done>"',
  ].join('\n');
}
