// What files/packed.py squeezed into the page.

const ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, float32: Float32Array, float64: Float64Array };

export const embedded = (id) => JSON.parse(document.getElementById(id).textContent);

export function decoded(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export async function unpack({ type, data }) {
  const unzipped = new Response(new Blob([decoded(data)]).stream().pipeThrough(new DecompressionStream("deflate")));
  return type === "text" ? unzipped.json() : new ARRAYS[type](await unzipped.arrayBuffer());
}
