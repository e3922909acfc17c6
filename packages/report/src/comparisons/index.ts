export {
  type Box,
  type ComparedStep,
  type Comparison,
  type Difference,
  keepComparison,
  type Shot,
} from './comparison.ts';
export { renderComparison } from './page.ts';
export { describeComparison } from './words.ts';
