// Turns a file, as people save it, into the plain UTF-8 that the server scans.

const LINE_FEED = 0x0a;

/** Names the compression that only the command line unpacks, whatever the file is called. @param {Blob} file */
export async function foreignCompression(file) {
  const start = String.fromCharCode(...new Uint8Array(await file.slice(0, 4).arrayBuffer()));
  if (/^BZh[1-9]/.test(start)) return "bzip2";
  // The second form is a frame to skip, with which pzstd starts.
  if (start === "(\xb5/\xfd" || (/^[P-_]/.test(start) && start.endsWith("*M\x18"))) return "zstd";
  return undefined;
}

/**
 * Unpacks gzip and decodes UTF-16. Of a large file it reads only the start.
 * @param {Blob} file @param {number} mostBytes @returns {Promise<{body: Blob, whole: boolean}>}
 */
export async function readRecords(file, mostBytes) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const packed = first === 0x1f && second === 0x8b;
  const stream = packed ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream();
  const start = await take(stream, mostBytes + 1);
  const charset = utf16Of(start);
  const bytes = charset ? new TextEncoder().encode(new TextDecoder(charset).decode(start)) : start;
  const whole = Math.max(start.length, bytes.length) <= mostBytes;
  const end = whole ? bytes.length : bytes.lastIndexOf(LINE_FEED, mostBytes - 1) + 1 || mostBytes;
  return { body: new Blob([bytes.subarray(0, end)]), whole };
}

/** Reads until there are enough bytes, or no more. @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream @param {number} enough */
async function take(stream, enough) {
  const reader = stream.getReader();
  const chunks = [];
  for (let size = 0; size < enough; ) {
    const { value } = await reader.read();
    if (!value) break;
    chunks.push(value);
    size += value.length;
  }
  // A fault in the part that is not wanted does not matter.
  reader.cancel().catch(() => {});
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** JSON starts with an ASCII character, so even without a mark, one of its two bytes is zero. @param {Uint8Array} bytes */
function utf16Of([first, second]) {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0)) return "utf-16be";
  return undefined;
}
