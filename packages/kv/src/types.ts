export interface SetOptions {
  /** Seconds until the key is removed. */
  ex?: number;
  /** Write only if the key is absent. */
  nx?: boolean;
  /** Write only if the key is present. */
  xx?: boolean;
}

/** Redis's commands of the same names. Each is atomic, and values are stored as strings. */
export interface KVClient {
  /** Null for a missing key, a list or a hash. */
  get(key: string): Promise<string | null>;
  /** `'OK'`, or null when `nx` or `xx` prevented the write. */
  set(key: string, value: string | number, options?: SetOptions): Promise<string | null>;
  /** 1 if there was such a key, otherwise 0. */
  del(key: string): Promise<number>;
  /** 1 if there is such a key, otherwise 0. */
  expire(key: string, seconds: number): Promise<number>;
  incr(key: string): Promise<number>;
  /** Puts each element at the front in turn, and gives the list's length. */
  lpush(key: string, ...elements: (string | number)[]): Promise<number>;
  rpush(key: string, ...elements: (string | number)[]): Promise<number>;
  lpop(key: string): Promise<string | null>;
  rpop(key: string): Promise<string | null>;
  /** How many of the fields are new. */
  hset(key: string, field: string, value: string | number): Promise<number>;
  hset(key: string, fields: Record<string, string | number>): Promise<number>;
  hget(key: string, field: string): Promise<string | null>;
  hgetall(key: string): Promise<Record<string, string>>;
  hincrby(key: string, field: string, increment: number): Promise<number>;
  /** Waits for the calls under way, then closes any connection. A later call opens another. */
  disconnect(): Promise<void>;
}

export type KVBackendType = 'redis' | 'file' | 'memory' | 'http';

export interface KVConfig {
  /** `file://./store.json`, `memory://`, `redis://host:6379`, `rediss://…` or `https://…`. */
  url?: string;
  backend?: KVBackendType;
  /** The bearer token of an HTTP server. Default: the variable `ORG_TOKEN`. */
  token?: string;
}
