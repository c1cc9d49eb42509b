// What the build tells every page, and the few ways in which scripts make elements.

// `words` in the page's language, the way to its `folder`, the `lessons`, and the practice's `kinds`.
export const site = JSON.parse(document.getElementById("site-data").textContent);

export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export const say = (key, values = {}) => site.words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// Only for HTML that the course itself wrote.
export const fromHtml = (className, innerHTML) => Object.assign(element("div", className), { innerHTML });

// Backticks mark code, as in the notebook's messages.
export const withCode = (text) => text.split("`").map((part, i) => (i % 2 ? element("code", "", part) : part));

export const notice = (text) => element("p", "notice", ...withCode(text));

const fetched = new Map();

// A file of the site, fetched once. After a failure, the next call tries again.
export function fetchJson(address) {
  if (!fetched.has(address)) {
    const loading = fetch(address).then((response) => {
      if (!response.ok) throw new Error(`${response.status} ${address}`);
      return response.json();
    });
    loading.catch(() => fetched.delete(address));
    fetched.set(address, loading);
  }
  return fetched.get(address);
}

export const notLoaded = (error) => notice(say("not_loaded", { error: error.message }));

export function saveAs(name, value, type) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(value, null, 1)], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
