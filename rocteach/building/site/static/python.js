// Python, in a worker that starts on first use. Stopping ends the worker; the next call starts anew.

const MOST_SECONDS = 15; // for one exercise's code
const SUSPECT_SECONDS = 2;

// `exercise` is the one whose code was not coming to an end, if any.
export class Stopped extends Error {
  constructor(exercise, byItself) {
    super();
    Object.assign(this, { exercise, byItself });
  }
}

export function pythonFor(settings) {
  let worker, current, running, alarm;

  function settle(how, value) {
    clearTimeout(alarm);
    current?.[how](value);
    current = running = undefined;
  }

  function end(error) {
    worker?.terminate();
    worker = undefined;
    settle("reject", error);
  }

  function start() {
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onerror = (event) => end(new Error(event.message ?? "worker.js"));
    worker.onmessage = ({ data }) => {
      if ("failure" in data) return end(new Error(data.failure));
      if ("reply" in data) return settle("resolve", data.reply);
      if (data.running) {
        running = { exercise: data.running, since: performance.now() };
        clearTimeout(alarm);
        alarm = setTimeout(() => end(new Stopped(data.running, true)), 1000 * MOST_SECONDS);
      }
      current?.onProgress(data);
    };
  }

  return {
    stop() {
      const isSuspect = running && performance.now() - running.since > 1000 * SUSPECT_SECONDS;
      end(new Stopped(isSuspect ? running.exercise : undefined, false));
    },
    // Gives what `check` of in_browser.py replies. A call that is still running is stopped first.
    check(request, onProgress) {
      if (current) end(new Stopped());
      if (!worker) start();
      const [notebook, context] = [settings.notebook, settings.context].map((name) => new URL(name, location).href);
      worker.postMessage({ request, notebook, context, runtime: settings.runtime });
      return new Promise((resolve, reject) => (current = { resolve, reject, onProgress }));
    },
  };
}
