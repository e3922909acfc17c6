// workflow-mcp's hosts import these from the package's root. The jobs half is loaded when one is first used,
// so a program that only drives the desktop never pays for it.
import { entryPath } from '@terminator-kit/core';
import type * as Jobs from '@terminator-kit/job-tools/public';
import { createRequire } from 'node:module';

type Exports = typeof Jobs;

/** Stands for a function or class. `require` loads an ES module at once, as a synchronous call needs. */
function onFirstUse<Name extends keyof Exports>(name: Name): Exports[Name] {
  const real = (): new () => object =>
    (createRequire(import.meta.url)(entryPath('jobs')) as Exports)[name] as new () => object;
  // A bound function can be called and constructed, and has no prototype of its own for the proxy to keep to.
  return new Proxy(function () {}.bind(undefined), {
    apply: (_, self, args) => Reflect.apply(real(), self, args) as unknown,
    construct: (_, args, subclass) => Reflect.construct(real(), args, subclass) as object,
    get: (standIn, key) => Reflect.get(key === 'prototype' ? real() : standIn, key) as unknown,
  }) as unknown as Exports[Name];
}

export const createEmbeddedWorkflowFeature: typeof Jobs.createEmbeddedWorkflowFeature = onFirstUse(
  'createEmbeddedWorkflowFeature',
);
export const diagnoseWorkflow: typeof Jobs.diagnoseWorkflow = onFirstUse('diagnoseWorkflow');
export const gateStepDecision: typeof Jobs.gateStepDecision = onFirstUse('gateStepDecision');
export const readStepDecision: typeof Jobs.readStepDecision = onFirstUse('readStepDecision');
export const readWorkflowCatalog: typeof Jobs.readWorkflowCatalog = onFirstUse('readWorkflowCatalog');
export const readWorkflowProgress: typeof Jobs.readWorkflowProgress = onFirstUse('readWorkflowProgress');
export const summarizeWorkflow: typeof Jobs.summarizeWorkflow = onFirstUse('summarizeWorkflow');
export const summarizeWorkflowProgress: typeof Jobs.summarizeWorkflowProgress =
  onFirstUse('summarizeWorkflowProgress');
export const WorkflowRegistryService: typeof Jobs.WorkflowRegistryService =
  onFirstUse('WorkflowRegistryService');
export const WorkflowTerminalService: typeof Jobs.WorkflowTerminalService =
  onFirstUse('WorkflowTerminalService');
export type WorkflowRegistryService = Jobs.WorkflowRegistryService;
export type WorkflowTerminalService = Jobs.WorkflowTerminalService;

export const WORKFLOW_DECISION_FILE_ENV: typeof Jobs.WORKFLOW_DECISION_FILE_ENV = 'WORKFLOW_DECISION_FILE';
export const WORKFLOW_DECISION_STEERING_ENV: typeof Jobs.WORKFLOW_DECISION_STEERING_ENV =
  'WORKFLOW_DECISION_STEERING';
export const WORKFLOW_DECISION_STEERING_HOST: typeof Jobs.WORKFLOW_DECISION_STEERING_HOST = 'host';
