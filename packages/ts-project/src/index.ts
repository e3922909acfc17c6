export { installMissing } from './install.ts';
export { dependenciesOf, findProject, isWorkflowPath, type Project } from './project.ts';
export { suppliedTypes } from './supplied.ts';
