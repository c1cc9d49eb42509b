"use strict";
// The little that the desk's pages cannot do with links and forms.

const $ = (id) => document.getElementById(id);
const GONE = "The desk does not answer. Start it again, and open the address that it prints.";

// The token has become a cookie, and need not stay in the browser's history.
if (location.search.includes("token=")) history.replaceState(null, "", location.pathname);

// ---- Dropping files

function put(file, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch does not tell how much has been sent.
    request.open("PUT", `drop?${new URLSearchParams({ name: file.name })}`);
    request.setRequestHeader("X-XSRFToken", document.cookie.match(/\b_xsrf=([^;]*)/)?.[1]);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onload = () => (request.response ? resolve(request.response) : reject());
    request.onerror = reject;
    request.send(file);
  });
}

async function refusal({ name, size }) {
  const response = await fetch(`admit?${new URLSearchParams({ name, size })}`);
  return (await response.json()).error;
}

async function take(files) {
  const [bar, alert] = ["progress", "[role=alert]"].map((part) => $("drop").querySelector(part));
  let errors;
  try {
    errors = (await Promise.all(files.map(refusal))).filter(Boolean);
    for (const [index, file] of errors.length ? [] : files.entries()) {
      bar.hidden = false;
      const { error } = await put(file, (share) => (bar.value = (index + share) / files.length));
      if (error) errors.push(error);
    }
  } catch {
    errors = [GONE];
  }
  bar.hidden = true;
  $("drop").querySelector("input").value = "";
  Object.assign(alert, { textContent: errors.join("\n"), hidden: !errors.length });
  if (errors.length) alert.scrollIntoView({ block: "nearest" });
  else location.assign($("drop").dataset.next);
}

// Anywhere on the page will do. Left to itself, the browser would open the file in place of the desk.
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    $("drop")?.classList.toggle("over", kind === "dragover");
    if (kind === "drop" && $("drop")) take([...event.dataTransfer.files]);
  });
}
$("drop")?.addEventListener("change", ({ target }) => target.files.length && take([...target.files]));

// ---- Waiting for work that takes a while

async function follow(job) {
  for (;;) {
    const response = await fetch(`progress?${new URLSearchParams({ job })}`);
    const { finished, doing, done, total } = await response.json();
    if (finished) return location.reload();
    if ($("doing").textContent !== doing) $("doing").textContent = doing;
    $("count").textContent = total ? `${done} of ${total}` : done || "";
    if (total) $("bar").value = done / total;
    else $("bar").removeAttribute("value");
  }
}
if ($("bar")) follow($("bar").dataset.job).catch(() => ($("doing").textContent = GONE));

// ---- Finding a student in the totals

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
$("find")?.addEventListener("input", ({ target }) => {
  for (const row of document.querySelectorAll("tr[data-names]")) {
    row.hidden = !plain(row.dataset.names).includes(plain(target.value.trim()));
  }
});
