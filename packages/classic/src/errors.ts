// Names are spelt out because a bundler may rename the classes.

export class ElementNotFoundError extends Error {
  override name = 'ElementNotFoundError';
}

export class TimeoutError extends Error {
  override name = 'TimeoutError';
}

export class PermissionDeniedError extends Error {
  override name = 'PermissionDeniedError';
}

export class PlatformError extends Error {
  override name = 'PlatformError';
}

export class UnsupportedOperationError extends Error {
  override name = 'UnsupportedOperationError';
}

export class UnsupportedPlatformError extends Error {
  override name = 'UnsupportedPlatformError';
}

export class InvalidArgumentError extends Error {
  override name = 'InvalidArgumentError';
}

export class InternalError extends Error {
  override name = 'InternalError';
}
