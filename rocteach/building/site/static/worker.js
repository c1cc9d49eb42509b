// Loads Pyodide, NumPy and the lesson's own rocedu, then answers calls to in_browser.py.

const plainFetch = fetch;
let started;

async function text(address) {
  const response = await plainFetch(address);
  if (!response.ok) throw new Error(`${response.status} ${address}`);
  return response.text();
}

// Pyodide reports no progress, so its downloads are counted on their way in. It also waits for
// ever when its WebAssembly does not arrive, so a failure is reported from here.
function countDownloads(total) {
  let done = 0;
  self.fetch = async (address, options) => {
    const counter = new TransformStream({
      transform(chunk, stream) {
        done += chunk.length;
        postMessage({ done, total });
        stream.enqueue(chunk);
      },
    });
    const response = await plainFetch(address, options).catch(fail);
    if (!response.ok) fail(new Error(`${response.status} ${address}`));
    response.body.pipeTo(counter.writable).catch(fail);
    const type = String(address).endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
    return new Response(counter.readable, { headers: { "Content-Type": type } });
  };
}

function fail(error) {
  postMessage({ failure: String(error.message).trim().split("\n").at(-1) });
}

async function start({ notebook, context, runtime }) {
  const folder = new URL("python/", import.meta.url).href;
  countDownloads(runtime.bytes);
  const [pyodide, numpy, program, released, lesson] = await Promise.all([
    import(`${folder}pyodide.mjs`).then(({ loadPyodide }) => loadPyodide({ indexURL: folder })),
    fetch(folder + runtime.numpy).then((response) => response.arrayBuffer()),
    text(new URL("in_browser.py", import.meta.url)),
    text(notebook),
    text(context),
  ]);
  self.fetch = plainFetch;
  pyodide.setStdin({ error: true });
  const packages = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(numpy, "zip", { extractDir: packages });
  // Among the packages, so that the check does not take it for the student's code.
  pyodide.FS.writeFile(`${packages}/in_browser.py`, program);
  pyodide.runPython("import importlib; importlib.invalidate_caches(); import numpy");
  const module = pyodide.pyimport("in_browser");
  module.set_up(released);
  module.prepare(lesson);
  return module;
}

onmessage = async ({ data }) => {
  try {
    const module = await (started ??= start(data));
    const announce = (running) => postMessage({ running });
    postMessage({ reply: JSON.parse(module.check(JSON.stringify(data.request), announce)) });
  } catch (error) {
    fail(error);
  }
};
