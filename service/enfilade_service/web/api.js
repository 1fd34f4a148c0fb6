// The Connect protocol in JSON, over fetch. A field with its default value is absent from a reply.

const SERVICE = "enfilade.v1.RefereeService";
const END_OF_STREAM = 2;
const RETRY_PAUSES_MS = [200, 500, 1000, 2000, 4000, 8000];

export class ApiError extends Error {
  name = "ApiError";

  // `status` is Connect's word, such as "aborted"; `code` is Enfilade's, such as "stale-decision".
  constructor(status, message, code = "", rule = "") {
    super(message);
    Object.assign(this, { status, code, rule });
  }

  get isPassing() {
    return ["unavailable", "canceled"].includes(this.status) ||
      ["too-fast", "contended", "too-many-streams"].includes(this.code);
  }
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const randomBytes = (count) => btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(count))));
export const requestId = () => randomBytes(18);

const lost = () => {
  throw new ApiError("unavailable", "The server cannot be reached.");
};

async function post(method, type, body, { token, operatorKey, signal }) {
  const headers = { "content-type": type, "connect-protocol-version": "1" };
  if (token) headers.authorization = `Bearer ${encodeURIComponent(token)}`;
  if (operatorKey) headers["enfilade-operator-key"] = operatorKey;
  const response = await fetch(`${SERVICE}/${method}`, { method: "POST", headers, body, signal }).catch(lost);
  if (response.ok) return response;
  const text = await response.text().catch(lost);
  if (!response.headers.get("content-type")?.includes("json")) {
    throw new ApiError(response.status >= 500 ? "unavailable" : "unknown", text.slice(0, 200));
  }
  const { code, message } = JSON.parse(text);
  throw new ApiError(code, message, response.headers.get("enfilade-code"), response.headers.get("enfilade-rule"));
}

// Retrying is safe because every call that changes something carries a request id.
export async function call(method, request, keys = {}) {
  for (const wait of [...RETRY_PAUSES_MS, null]) {
    try {
      const response = await post(method, "application/json", JSON.stringify(request), keys);
      return await response.json().catch(lost);
    } catch (error) {
      if (!error.isPassing || wait === null) throw error;
      await pause(wait);
    }
  }
}

// Each message travels as a byte of flags, four bytes of length, and its JSON.
export async function* stream(method, request, keys = {}) {
  const message = new TextEncoder().encode(JSON.stringify(request));
  const head = new DataView(new ArrayBuffer(5));
  head.setUint32(1, message.length);
  const body = joined(new Uint8Array(head.buffer), message);
  const reader = (await post(method, "application/connect+json", body, keys)).body.getReader();
  let held = new Uint8Array();
  const take = async (count) => {
    while (held.length < count) held = joined(held, (await reader.read().catch(lost)).value ?? lost());
    const taken = held.slice(0, count);
    held = held.subarray(count);
    return taken;
  };
  for (;;) {
    const frame = new DataView((await take(5)).buffer);
    const reply = JSON.parse(new TextDecoder().decode(await take(frame.getUint32(1))));
    if (!(frame.getUint8(0) & END_OF_STREAM)) yield reply;
    else if (reply.error) throw new ApiError(reply.error.code, reply.error.message, reply.metadata?.["enfilade-code"]?.[0]);
    else return;
  }
}

function joined(first, second) {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
