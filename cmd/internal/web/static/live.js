// Keeps a page up to date. Every page works without this file.
"use strict";

const { stream, page } = document.body.dataset;
// The server says something every ten seconds, so a longer silence means that it hangs.
const longestSilenceMs = 13000;
const hiddenRefreshMs = 15000;
let source = null;
let watchdog = null;
let loading = false;
let again = false;

// setTrouble shows the banner "ended" or "offline", or none.
function setTrouble(trouble) {
  for (const id of ["ended", "offline"]) document.getElementById(id).hidden = id !== trouble;
}

function end() {
  setTrouble("ended");
  source?.close();
  clearTimeout(watchdog);
}

function hasEnded() {
  return !document.getElementById("ended").hidden;
}

async function refresh() {
  if (loading) {
    again = true;
    return;
  }
  loading = true;
  try {
    const response = await fetch(page, { headers: { "Whiteboard-Refresh": "yes" }, signal: AbortSignal.timeout(longestSilenceMs) });
    if ([401, 404, 410].includes(response.status)) return end();
    if (hasEnded()) connect(); // Its folder was only away.
    setTrouble(response.ok ? "" : "offline");
    if (!response.ok) return;
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    document.title = next.title;
    for (const region of document.querySelectorAll("[data-live]")) {
      const fresh = next.getElementById(region.id);
      if (fresh) patchRegion(region, fresh);
    }
  } catch {
    if (!hasEnded()) setTrouble("offline");
  } finally {
    loading = false;
    if (again) {
      again = false;
      refresh();
    }
  }
}

function expectWord() {
  clearTimeout(watchdog);
  watchdog = setTimeout(() => {
    setTrouble("offline");
    connect();
  }, longestSilenceMs);
}

// A browser opens only six connections to a host, so a hidden tab polls instead.
function connect() {
  source?.close();
  clearTimeout(watchdog);
  if (document.hidden) return;
  source = new EventSource(stream);
  expectWord();
  source.addEventListener("error", refresh);
  source.addEventListener("open", () => {
    if (!document.getElementById("offline").hidden) refresh();
  });
  source.addEventListener("message", () => {
    expectWord();
    refresh();
  });
}

if (stream) {
  connect();
  document.addEventListener("visibilitychange", () => {
    connect();
    refresh();
  });
  setInterval(() => (document.hidden || hasEnded()) && refresh(), hiddenRefreshMs);
}

// This would otherwise load a page. A guest has no such form.
document.querySelector(".themes")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const theme = event.submitter.value;
  document.documentElement.dataset.theme = theme;
  for (const button of event.target.querySelectorAll("button")) button.ariaPressed = button === event.submitter;
  fetch("/theme", { method: "POST", body: new URLSearchParams({ theme }), redirect: "manual" });
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
});
