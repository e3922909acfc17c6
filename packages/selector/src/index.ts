export { elementId } from './element-id.ts';
export { fillSelector } from './fill.ts';
export { bestMatch, matchAll } from './match.ts';
export { nearestElements } from './nearest.ts';
export {
  decidingName,
  mayMatchInMenu,
  pixelNeeds,
  type PixelNeeds,
  requiredDetails,
  searchedCells,
  searchedNames,
  selectsWindow,
  wholeRange,
} from './needs.ts';
export { joinSelectors, parseSelector, splitAtLastLink } from './parse.ts';
export { filterByProcess } from './processes.ts';
export { encodeCharacter, quoteIfNeeded, quoteName } from './quoting.ts';
export { createSuggester, goesByName, selectorLink } from './suggest.ts';
export type { Selector } from './syntax.ts';
export { asRead } from './terms/ocr.ts';
export { processScope } from './terms/process.ts';
