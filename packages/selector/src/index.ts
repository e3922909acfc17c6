export { elementId } from './element-id.ts';
export { fillSelector } from './fill.ts';
export { bestMatch, matchAll, type MatchOptions } from './match.ts';
export { nearestElements } from './nearest.ts';
export {
  decidingName,
  mayMatchInMenu,
  requiredDetails,
  searchedCells,
  searchedNames,
  wholeRange,
} from './needs.ts';
export { joinSelectors, parseSelector } from './parse.ts';
export { filterByProcess } from './processes.ts';
export { quoteIfNeeded, quoteName } from './quoting.ts';
export { createSuggester, goesByName, selectorLink } from './suggest.ts';
export type { Selector } from './syntax.ts';
export { processScope } from './terms/process.ts';
