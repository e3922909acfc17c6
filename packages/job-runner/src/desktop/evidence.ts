/** The part of a sequence's record that a repair needs. The job runner knows the desktop half only by this. */
export interface SequenceFailure {
  step?: string;
  tool_name?: string;
  file?: string;
  line?: number;
  selector?: string;
  error?: string;
  error_type?: string;
  ui_tree?: string;
  app_stderr?: string;
  screenshot_path?: string;
}

/** Indented, an application's text cannot pass for a heading of the issue. */
export const quoted = (text: string): string => text.trimEnd().replace(/^/gm, '    ');

/** What went wrong and what was on screen, in Markdown, for whoever makes the repair. */
export function describeEvidence(failure: SequenceFailure): string {
  const { step, tool_name, file, line, selector, error, ui_tree, app_stderr, screenshot_path } = failure;
  const facts = [
    step && `- Failed step: ${step}${tool_name && tool_name !== step ? ` (${tool_name})` : ''}`,
    file && `- Written at: ${file}:${line}`,
    selector && `- Selector: ${selector}`,
    screenshot_path && `- Screenshot: ${screenshot_path}`,
  ];
  return [
    facts.filter(Boolean).join('\n'),
    error && `## The error\n\n${quoted(error)}`,
    ui_tree && `## The window\n\n${quoted(ui_tree)}`,
    app_stderr && `## What the application wrote to stderr\n\n${quoted(app_stderr)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
