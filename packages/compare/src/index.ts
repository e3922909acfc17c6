export { compareToFiles } from './compare.ts';
