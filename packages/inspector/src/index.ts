export { type InspectOptions, printInspection } from './listing.ts';
