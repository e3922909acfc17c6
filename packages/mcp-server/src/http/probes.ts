import { describeError, Progress } from '@terminator-kit/core';
import { type RequestHandler, Router } from 'express';
import type { Readiness, ToolService } from '../service.ts';
import type { Load } from './load.ts';

const PROBE_TIMEOUT_MS = 15_000;
const READY_CODES = { ready: 200, degraded: 206, not_ready: 503 };

const ENDPOINTS = {
  '/mcp': 'MCP over streamable HTTP',
  '/sse': 'MCP over the older SSE transport; messages go to /message',
  '/events': 'Server-sent events of running calls',
  '/status': 'Load: 200 when a call would be taken, 503 when busy',
  '/health': 'Liveness: always 200',
  '/ready': 'Readiness: 200, 206 when degraded, 503 when not ready',
};

const now = (): string => new Date().toISOString();

/** What balancers and supervisors poll. These need no token and take any Host. */
export function probeRoutes(service: ToolService, load: Load): Router {
  const check = (): Promise<Readiness> =>
    Progress.run(
      { timeoutMs: PROBE_TIMEOUT_MS, what: 'The readiness check' },
      async (progress): Promise<Readiness> =>
        service.probe ? progress.race(service.probe()) : { status: 'ready' },
    ).catch((error: unknown) => ({
      status: 'not_ready',
      automation: { error_message: describeError(error) },
    }));
  let checking: Promise<Readiness> | undefined;

  return Router()
    .get('/status', (_request, response) => {
      const { status } = load;
      response.status(status.busy ? 503 : 200).json(status);
    })
    .get('/health', (_request, response) => {
      const { name, version } = service;
      response.json({
        status: 'healthy',
        message: `${name} is running`,
        timestamp: now(),
        version,
        endpoints: ENDPOINTS,
      });
    })
    .get('/ready', async (_request, response) => {
      // Anyone may ask, so all who ask at once share one check.
      checking ??= check().finally(() => (checking = undefined));
      const found = await checking;
      const status = load.draining ? 'not_ready' : found.status;
      response
        .status(READY_CODES[status])
        .json({ platform: process.platform, ...found, status, timestamp: now() });
    });
}

export function describeService({ name, description, version }: ToolService): RequestHandler {
  const usage = 'Point an MCP client at /mcp.';
  const documentation = 'docs/reference/mcp.md in the terminator-kit package';
  return (_request, response) =>
    void response.json({
      name,
      description,
      version,
      endpoints: ENDPOINTS,
      usage,
      documentation,
      timestamp: now(),
    });
}
