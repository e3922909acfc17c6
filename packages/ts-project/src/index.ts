export { installMissing } from './install.ts';
export { dependenciesOf, findProject, isWorkflowPath, type Project, projectName } from './project.ts';
export { suppliedTypes } from './supplied.ts';
export type {
  ContextChanges,
  Description,
  Fault,
  InputProblem,
  Notice,
  Order,
  RunEnd,
  RunOrder,
  VisitNotice,
} from './protocol.ts';
export { expectWorkflow, WorkflowProcess } from './workflow-process.ts';
