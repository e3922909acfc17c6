// `emit`, for workflows and for scripts. The sandbox gets both functions as source text, so they
// refer to nothing outside themselves.

// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Payload = any;
type Level = 'debug' | 'info' | 'warn' | 'error';

interface Stamp {
  __mcp_event__: true;
  timestamp: string;
}

export interface ProgressEvent extends Stamp {
  type: 'progress';
  current: number;
  total?: number;
  message?: string;
}

export interface StatusEvent extends Stamp {
  type: 'status';
  text: string;
  durationMs?: number;
}

export interface StepEvent extends Stamp {
  type: 'step_started' | 'step_completed' | 'step_failed';
  stepId: string;
  stepName: string;
  /** Counts from 1. */
  stepIndex?: number;
  totalSteps?: number;
  duration?: number;
  error?: string;
}

export interface ScreenshotEvent extends Stamp {
  type: 'screenshot';
  path?: string;
  base64?: string;
  annotation?: string;
  element?: string;
}

export interface DataEvent extends Stamp {
  type: 'data';
  key: string;
  value: Payload;
}

export interface LogEvent extends Stamp {
  type: 'log';
  level: Level;
  message: string;
  data?: Payload;
}

export type WorkflowEvent = ProgressEvent | StatusEvent | StepEvent | ScreenshotEvent | DataEvent | LogEvent;

export interface Pixels {
  width: number;
  height: number;
  imageData: Uint8Array | number[];
}

interface Reports {
  progress(current: number, total?: number, message?: string): void;
  status(text: string, durationMs?: number): void;
  log(level: Level, message: string, data?: Payload): void;
  data(key: string, value: Payload): void;
  /** A file's path, base64, or what a capture returned. */
  screenshot(image: string | Pixels, annotation?: string, element?: string): void;
}

export interface Emitter extends Reports {
  stepStarted(id: string, name: string, index?: number, total?: number): void;
  stepCompleted(id: string, name: string, duration: number, index?: number, total?: number): void;
  stepFailed(id: string, name: string, error: string, duration: number): void;
  raw(event: { type: string; [field: string]: Payload }): void;
  /** Events are written at once, so there is never anything to wait for. */
  flush(): Promise<void>;
}

export interface StepEmitter extends Reports {
  started(): void;
  completed(duration: number): void;
  failed(error: string, duration: number): void;
}

export function createEmitter(
  send: (event: WorkflowEvent) => void,
  toBase64Png: (image: Pixels) => string,
): Emitter {
  // A longer string is the image itself, and not its path.
  const LONGEST_PATH = 500;
  const raw: Emitter['raw'] = (event) =>
    send({ __mcp_event__: true, timestamp: new Date().toISOString(), ...event } as WorkflowEvent);
  const imageOf = (image: string | Pixels): object => {
    if (typeof image !== 'string') return { base64: toBase64Png(image) };
    return image.startsWith('data:') || image.length > LONGEST_PATH ? { base64: image } : { path: image };
  };
  return {
    raw,
    progress: (current, total, message) => raw({ type: 'progress', current, total, message }),
    status: (text, durationMs) => raw({ type: 'status', text, durationMs }),
    log: (level, message, data) => raw({ type: 'log', level, message, data }),
    data: (key, value) => raw({ type: 'data', key, value }),
    screenshot: (image, annotation, element) =>
      raw({ type: 'screenshot', ...imageOf(image), annotation, element }),
    stepStarted: (stepId, stepName, stepIndex, totalSteps) =>
      raw({ type: 'step_started', stepId, stepName, stepIndex, totalSteps }),
    stepCompleted: (stepId, stepName, duration, stepIndex, totalSteps) =>
      raw({ type: 'step_completed', stepId, stepName, duration, stepIndex, totalSteps }),
    stepFailed: (stepId, stepName, error, duration) =>
      raw({ type: 'step_failed', stepId, stepName, error, duration }),
    flush: () => Promise.resolve(),
  };
}

/** Puts the step's name before each message, and its id before each key. */
export function stepEmitter(
  emit: Emitter,
  id: string,
  name: string,
  index?: number,
  total?: number,
): StepEmitter {
  const named = (text: string): string => `[${name}] ${text}`;
  return {
    progress: (current, of, message) =>
      emit.progress(current, of, named(message ?? `${current}/${of ?? '?'}`)),
    status: (text, durationMs) => emit.status(named(text), durationMs),
    log: (level, message, data) => emit.log(level, named(message), data),
    data: (key, value) => emit.data(`${id}.${key}`, value),
    screenshot: (image, annotation, element) =>
      emit.screenshot(image, named(annotation ?? 'Screenshot'), element),
    started: () => emit.stepStarted(id, name, index, total),
    completed: (duration) => emit.stepCompleted(id, name, duration, index, total),
    failed: (error, duration) => emit.stepFailed(id, name, error, duration),
  };
}
