/** A frame is a request from core.wasm, or its reply. plugins/internal/sandbox/remote.go explains each op. */
export interface Frame {
  op: number;
  number: number;
  fuel: number;
  text: string;
  data: Uint8Array<ArrayBuffer>;
}

export const ops = { invalid: -1, load: 1, compile: 2, start: 3, call: 4 } as const;

const headerBytes = 20;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** The frame's data is a view of the message, and is not a copy. */
export function decodeFrame(message: Uint8Array<ArrayBuffer>): Frame {
  const header = new DataView(message.buffer, message.byteOffset, headerBytes);
  const textEnd = headerBytes + header.getUint32(16, true);
  return {
    op: header.getInt32(0, true),
    number: header.getInt32(4, true),
    fuel: Number(header.getBigInt64(8, true)),
    text: decoder.decode(message.subarray(headerBytes, textEnd)),
    data: message.subarray(textEnd),
  };
}

export function encodeFrame({ op = 0, number = 0, fuel = 0, text, data }: Partial<Frame>): Uint8Array {
  const encoded = text ? encoder.encode(text) : [];
  const message = new Uint8Array(headerBytes + encoded.length + (data?.length ?? 0));
  const header = new DataView(message.buffer);
  header.setInt32(0, op, true);
  header.setInt32(4, number, true);
  header.setBigInt64(8, BigInt(fuel), true);
  header.setUint32(16, encoded.length, true);
  message.set(encoded, headerBytes);
  message.set(data ?? [], headerBytes + encoded.length);
  return message;
}
