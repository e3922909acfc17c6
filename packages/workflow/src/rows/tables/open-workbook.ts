import { convertBinary, EncryptionError, type Workbook } from '@borgar/xlsx-convert';
import { AutomationError, messageOf } from '@terminator-kit/core';
import { unzipSync, zipSync } from 'fflate';

const MAX_UNPACKED_MIB = 64;
const MAX_PARTS = 5000;
/** LibreOffice writes these as "true", which the reader takes for false. */
const SPELLED_OUT_FLAG = /(<(?:\w+:)?(?:row|workbookPr)\b[^<>]*\s(?:hidden|date1904)=)"true"/g;

export async function openWorkbook(bytes: Buffer, file: string): Promise<Workbook> {
  try {
    const packed = bytes.toString('latin1', 0, 2) === 'PK' ? Buffer.from(withinLimits(bytes, file)) : bytes;
    return await convertBinary(packed, 'rows.xlsx', { skipMerged: false, cellFormulas: true });
  } catch (error) {
    if (error instanceof AutomationError) throw error;
    const cause =
      error instanceof EncryptionError
        ? 'It has a password, or is in the older .xls format'
        : `It is damaged, or in another format (${messageOf(error)})`;
    throw new AutomationError('InvalidFile', `Cannot read ${file} as a workbook. ${cause}.`, {
      hint: 'Save it as .xlsx, without a password.',
    });
  }
}

/**
 * The reader would unpack a part of any size. Here none can outgrow the size that it declares,
 * and the reader gets an archive with no compression and no pictures.
 */
function withinLimits(bytes: Buffer, file: string): Uint8Array {
  let [unpacked, count] = [0, 0];
  const parts = unzipSync(bytes, {
    filter({ name, size, originalSize }) {
      const isWanted = /\.(?:xml|rels)$/i.test(name) && !name.includes('pivotCacheRecords');
      if (isWanted) unpacked += Math.max(size, originalSize);
      if (++count <= MAX_PARTS && unpacked <= MAX_UNPACKED_MIB * 2 ** 20) return isWanted;
      throw new AutomationError(
        'InvalidFile',
        `${file} unpacks to more than the limit of ${MAX_UNPACKED_MIB} MiB or ${MAX_PARTS} parts`,
        { hint: 'Save the sheet alone, or as CSV.' },
      );
    },
  });
  for (const [name, part] of Object.entries(parts)) {
    const text = Buffer.from(part).toString('latin1');
    parts[name] = Buffer.from(text.replace(SPELLED_OUT_FLAG, '$1"1"'), 'latin1');
  }
  return zipSync(parts, { level: 0 });
}
