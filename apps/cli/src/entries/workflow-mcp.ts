import { main } from '../jobs/program.ts';

void main();
