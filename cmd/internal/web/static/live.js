// Keeps a page up to date. Every page works without this file.
"use strict";

const { stream, page } = document.body.dataset;
const hiddenRefreshMs = 15000;
let source = null;
let loading = false;
let again = false;

function show(id, visible) {
  document.getElementById(id).hidden = !visible;
}

// A region is left alone while someone is choosing or selecting in it.
function inUse(region) {
  const selection = getSelection();
  const focused = document.activeElement;
  return (!selection.isCollapsed && region.contains(selection.anchorNode)) ||
    (region.contains(focused) && focused.matches("input, select, textarea")) ||
    [...region.querySelectorAll("select")].some((select) => select.dataset.chosen);
}

function replace(region, fresh) {
  const controls = (root) => [...root.querySelectorAll("a, button, pre")];
  const focused = controls(region).find((control) => control === document.activeElement);
  region.replaceChildren(...fresh.childNodes);
  if (focused) {
    const twin = (control) => control.href === focused.href && control.textContent === focused.textContent;
    controls(region).find(twin)?.focus({ preventScroll: true });
  }
}

async function refresh() {
  if (loading) {
    again = true;
    return;
  }
  loading = true;
  try {
    const response = await fetch(page);
    const ended = [401, 404, 410].includes(response.status);
    show("ended", ended);
    show("offline", !ended && !response.ok);
    if (ended) source?.close();
    if (!response.ok) return;
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    document.title = next.title;
    for (const region of document.querySelectorAll("[data-live]")) {
      const fresh = next.getElementById(region.id);
      if (fresh && fresh.innerHTML !== region.innerHTML && !inUse(region)) replace(region, fresh);
    }
  } catch {
    show("offline", true);
  } finally {
    loading = false;
    if (again) {
      again = false;
      refresh();
    }
  }
}

// A browser opens only six connections to a host, so a hidden tab polls instead.
function connect() {
  source?.close();
  source = document.hidden ? null : new EventSource(stream);
  source?.addEventListener("message", refresh);
  source?.addEventListener("error", refresh);
}

if (stream) {
  connect();
  document.addEventListener("visibilitychange", connect);
  setInterval(() => {
    if (document.hidden) refresh();
    else if (source.readyState === EventSource.CLOSED) connect();
  }, hiddenRefreshMs);
}

document.addEventListener("change", ({ target }) => {
  target.dataset.chosen = "yes";
});

// These two would otherwise load a page, and lose what is being typed.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-about]");
  const form = document.getElementById("reply");
  if (!link || !form) return;
  event.preventDefault();
  const { about, kind } = link.dataset;
  if (![...form.about.options].some((option) => option.value === about)) form.about.add(new Option(about, about));
  form.about.value = about;
  form.kind.value = kind;
  form.content.focus();
});

document.querySelector(".themes").addEventListener("submit", (event) => {
  event.preventDefault();
  const theme = event.submitter.value;
  document.documentElement.dataset.theme = theme;
  for (const button of event.target.querySelectorAll("button")) button.ariaPressed = button === event.submitter;
  fetch("/theme", { method: "POST", body: new URLSearchParams({ theme }), redirect: "manual" });
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
});
