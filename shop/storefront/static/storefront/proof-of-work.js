// Solve an ALTCHA challenge: find the counter whose PBKDF2 key starts with the given prefix.
import { say } from "./words.js";

const challenge = JSON.parse(document.getElementById("challenge").textContent);
const status = document.getElementById("challenge-status");
const form = status.closest("form");

const toBytes = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
const toHex = (buffer) => Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, "0")).join("");

async function solve({ nonce, salt, cost, keyLength, keyPrefix }) {
  const password = toBytes(`${nonce}00000000`);
  const method = { name: "PBKDF2", hash: "SHA-256", salt: toBytes(salt), iterations: cost };
  for (let counter = 0; ; counter++) {
    new DataView(password.buffer).setUint32(password.length - 4, counter);
    const key = await crypto.subtle.importKey("raw", password, "PBKDF2", false, ["deriveBits"]);
    const derivedKey = toHex(await crypto.subtle.deriveBits(method, key, keyLength * 8));
    if (derivedKey.startsWith(keyPrefix)) return { counter, derivedKey };
  }
}

if (crypto.subtle) {
  const solving = solve(challenge.parameters); // While the shopper reads the page.
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    status.textContent = say("solving");
    form.elements.solution.value = btoa(JSON.stringify({ challenge, solution: await solving }));
    form.submit();
  });
  if ("renews" in form.dataset) form.requestSubmit();
} else {
  status.className = "notice error";
  status.textContent = say("insecure");
}
