import { WORKFLOW_SCHEMA } from '@terminator-kit/job-runner';
import { writeFileSync } from 'node:fs';

// Run after changing the schema: npm run -s ts -- tools/write-job-schema.ts
const path = new URL('../schemas/job-workflow.schema.json', import.meta.url);
writeFileSync(path, `${JSON.stringify(WORKFLOW_SCHEMA, null, 2)}\n`);
