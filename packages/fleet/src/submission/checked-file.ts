import type { Progress, ToolRegistry } from '@terminator-kit/core';
import type { Row, RowFormat, RowTable } from '@terminator-kit/workflow';
import type { Submission } from '../protocol.ts';
import type { FilePlaces } from './pack-files.ts';

export interface SubmitRequest
  extends Pick<Submission, 'inputs' | 'secrets' | 'prompt' | 'runner' | 'job'>, RowFormat {
  /** An absolute path. */
  file: string;
  /** A file of rows. */
  each?: string;
  /** Further files to send. */
  include: string[];
  skipTypeCheck?: boolean;
}

export interface CheckContext {
  progress: Progress;
  /** The tools that a sequence may call. */
  registry: ToolRegistry;
  warn: (line: string) => void;
}

export interface CheckedFile {
  places: FilePlaces;
  table?: RowTable;
  /** What a row changes in the submission. */
  valuesOf(row: Row): Pick<Submission, 'inputs' | 'prompt'>;
}
