import { isRecord, type Tool } from '@terminator-kit/core';

/** A call that needs its fallback waits out a timeout on every run, and has nothing left to fall back on. */
export function withFallbackWarning(tool: Tool): Tool {
  return {
    ...tool,
    async run(args, call) {
      const result = await tool.run(args, call);
      const { data } = result;
      if (!isRecord(data) || !isRecord(data.element) || !Array.isArray(data.selectors_tried)) return result;
      const raced = 1 + ((args.alternative_selectors as string[] | undefined)?.length ?? 0);
      if (data.selectors_tried.length <= raced) return result;
      const warning =
        `Only a fallback selector found the element. In place of\n  ${String(data.selectors_tried[0])}\n` +
        `use\n  ${String(data.element.selector)}`;
      return { ...result, data: { ...data, warnings: [...((data.warnings as string[]) ?? []), warning] } };
    },
  };
}
