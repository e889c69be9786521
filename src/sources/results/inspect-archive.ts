import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { inflateRawSync } from 'node:zlib';
import { Decompress } from 'fzstd';
import { type Entry, fromBuffer, type Options, type ZipFile } from 'yauzl';
import { InputError } from '../../errors.ts';
import { LIMITS, megabytes } from '../../limits.ts';
import { sum } from '../../stats/descriptive.ts';
import { type InspectLog, readInspect, readSample } from './inspect.ts';
import { parseLoosely, type Result, type ResultFile } from './result.ts';

const [STORED, DEFLATE, ZSTD] = [0, 8, 93];

/** An `.eval` log is a zip file with a header and one JSON file a sample. */
export async function readInspectArchive(bytes: Buffer, file: string): Promise<ResultFile> {
  const zip = await promisify<Buffer, Options, ZipFile>(fromBuffer)(bytes, { validateEntrySizes: false });
  // A sample that was tried again is written again under its name.
  const entries = new Map<string, Entry>();
  await new Promise((resolve, reject) =>
    zip
      .on('entry', (entry: Entry) => entries.set(entry.fileName, entry))
      .on('end', resolve)
      .on('error', reject),
  );
  const header = entries.get('header.json') ?? entries.get('_journal/start.json');
  if (!header) throw new InputError('this archive is no Inspect log: it has no header.json.', { file });
  const samples = [...entries.values()].filter(({ fileName }) => /^samples\/.+\.json$/.test(fileName));
  const sizes = [header, ...samples].map(({ uncompressedSize }) => uncompressedSize);
  if (sum(sizes) > LIMITS.archiveBytes || sizes.some((size) => size > LIMITS.fileBytes)) {
    throw new InputError(
      `it unpacks to more than the limit of ${megabytes(LIMITS.archiveBytes)}, or ${megabytes(LIMITS.fileBytes)} a sample.`,
      { file },
    );
  }
  const read = async (entry: Entry) => {
    const packed = await buffer(
      await promisify(
        zip.openReadStream.bind(zip) as (
          entry: Entry,
          options: object,
          done: (error: Error | null, stream: NodeJS.ReadableStream) => void,
        ) => void,
      )(entry, { decodeFileData: false }),
    );
    const value = parseLoosely(unpack(packed, entry).toString());
    if (value === undefined) throw new InputError(`its ${entry.fileName} is not valid JSON.`, { file });
    return value;
  };
  const results: Result[] = [];
  for (const entry of samples.sort((a, b) => (a.fileName < b.fileName ? -1 : 1)))
    results.push(readSample(await read(entry)));
  return readInspect((await read(header)) as InspectLog, results);
}

/** It stops at the size that the archive states, which is the one that was checked. */
function unpack(packed: Buffer, { compressionMethod: method, uncompressedSize: size }: Entry): Buffer {
  if (method === STORED) return packed;
  if (method === DEFLATE) return inflateRawSync(packed, { maxOutputLength: size + 1 });
  if (method !== ZSTD) throw new Error(`compression method ${method} is unknown`);
  const whole = Buffer.alloc(size);
  let filled = 0;
  new Decompress((chunk) => {
    whole.set(chunk, filled);
    filled += chunk.length;
  }).push(packed, true);
  return whole;
}
