import { readFileSync, statSync } from 'node:fs';
import type { Picture } from '../model.ts';

const MOST_BYTES = 30 * 1024 * 1024;
const SIGNATURES = { 'image/png': '89504e47', 'image/jpeg': 'ffd8ff' };

interface EmbeddedPicture {
  caption: string;
  url?: string;
  /** Why there is no `url`. */
  problem?: string;
}

export type PictureEmbedder = (picture: Picture) => EmbeddedPicture;

/** Turns the pictures of one page into data URLs, until the page holds as many bytes as it may. */
export function pictureEmbedder(): PictureEmbedder {
  let left = MOST_BYTES;
  return ({ caption, source }) => {
    const isPath = typeof source === 'string';
    const stats = isPath ? statSync(source, { throwIfNoEntry: false }) : undefined;
    if (isPath && !stats?.isFile()) return { caption, problem: 'its file is gone' };
    if ((stats?.size ?? source.length) > left) return { caption, problem: 'the page is full' };
    const bytes = isPath ? readFileSync(source) : Buffer.from(source);
    const [type] =
      Object.entries(SIGNATURES).find(([, start]) => bytes.toString('hex', 0, 4).startsWith(start)) ?? [];
    if (!type) return { caption, problem: 'it is no PNG or JPEG' };
    left -= bytes.length;
    return { caption, url: `data:${type};base64,${bytes.toString('base64')}` };
  };
}
