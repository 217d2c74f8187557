// Keeps what is typed into a form until the server has accepted it. Passwords and tokens are never kept.
"use strict";

{
  const token = /(wb[rmo]_)[a-z2-7]{26}/gi;
  const reachMs = 8000;
  const prefix = "draft ";
  // The tab's own copy comes first, so that two tabs can hold two drafts of one form.
  const storeNames = ["sessionStorage", "localStorage"];

  // A browser may forbid storage, or have none left. The form then works without it.
  const inStores = (use) => storeNames.map((name) => {
    try {
      return use(window[name]);
    } catch {
      return null;
    }
  });

  const keyOf = (form) => {
    const { pathname, search } = new URL(form.action);
    return `${prefix}${form.dataset.draft ?? ""} ${pathname}${search}`;
  };

  const isTyped = (field) => !field.readOnly && ["text", "textarea", "number"].includes(field.type);
  // A required box asks "are you sure?", which must be answered each time.
  const isTicked = (field) => field.type === "checkbox" && field.checked && !field.required;
  const isKept = (field) => isTyped(field) || isTicked(field) || field.type === "select-one" || (field.type === "radio" && field.checked);
  // Boxes share a name, so each is kept under its value too.
  const nameOf = (field) => field.type === "checkbox" ? `${field.name}=${field.value}` : field.name;
  const hasDraft = (form) => form?.method === "post" && [...form.elements].some(isTyped);

  // The server names this id in a cookie once it has accepted the form.
  const markWith = (form, id) => {
    const field = form.elements.draft ?? form.appendChild(Object.assign(document.createElement("input"), { type: "hidden", name: "draft" }));
    field.value = id;
  };

  const forget = (form) => inStores((store) => store.removeItem(keyOf(form)));

  const save = (form) => {
    const fields = [...form.elements].filter(isKept);
    if (!fields.some((field) => isTicked(field) || (isTyped(field) && field.value))) return forget(form);
    const id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);
    const values = Object.fromEntries(fields.map((field) => [nameOf(field), field.value.replace(token, "$1…")]));
    markWith(form, id);
    inStores((store) => store.setItem(keyOf(form), JSON.stringify({ id, values })));
  };

  const forgetSent = () => {
    for (const [, id] of document.cookie.matchAll(/\bsent-(\w+)=/g)) {
      inStores((store) => Object.keys(store)
        .filter((key) => key.startsWith(prefix) && JSON.parse(store.getItem(key)).id === id)
        .forEach((key) => store.removeItem(key)));
      document.cookie = `sent-${id}=; Path=/; Max-Age=0`;
    }
  };

  // say puts a note above the form's last row, in place of an earlier note.
  const say = (form, tone, ...content) => {
    form.querySelector(".draft-note")?.remove();
    const note = Object.assign(document.createElement("p"), { className: `draft-note ${tone}`, role: "status" });
    note.append(...content);
    [...form.children].findLast((child) => child.type !== "hidden").before(note);
  };

  const discardButton = (form) => {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "as-link", textContent: "Discard it" });
    button.addEventListener("click", () => {
      form.reset();
      forget(form);
      form.querySelector(".draft-note").remove();
      form.dispatchEvent(new Event("change"));
    });
    return button;
  };

  const restore = (form) => {
    const draft = inStores((store) => JSON.parse(store.getItem(keyOf(form)))).find(Boolean);
    if (!draft) return;
    markWith(form, draft.id);
    const fields = [...form.elements].filter((field) => nameOf(field) in draft.values);
    const textDiffers = fields.some((field) => isTyped(field) && field.value !== draft.values[field.name]);
    for (const field of fields) {
      const value = draft.values[nameOf(field)];
      if (field.options && ![...field.options].some((option) => option.value === value)) field.add(new Option(value, value));
      if (["radio", "checkbox"].includes(field.type)) field.checked = field.value === value;
      else if (isKept(field)) field.value = value;
    }
    for (const field of fields) field.dispatchEvent(new Event("change", { bubbles: true }));
    if (!textDiffers) return;
    form.closest("details")?.setAttribute("open", "");
    if (form.querySelector("textarea")) say(form, "byline", "This is your unsent draft. ", discardButton(form));
  };

  const serverAnswers = () => fetch("/static/icon.svg", { cache: "no-store", signal: AbortSignal.timeout(reachMs) })
    .then((response) => response.ok, () => false);

  // A post to a server that is away would end on the browser's own error page, so this asks first.
  const reaching = new WeakSet();
  const reached = new WeakSet();
  const sendOnceReached = async (form, submitter) => {
    if (reaching.has(form)) return;
    reaching.add(form);
    const answers = await serverAnswers();
    reaching.delete(form);
    if (!answers) return say(form, "notice refusal", "Nothing was sent, since the server does not answer. Your text is kept. Try again in a moment.");
    reached.add(form);
    form.requestSubmit(submitter);
    reached.delete(form);
  };

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.hasAttribute("data-draft") || reached.has(form)) return;
    event.preventDefault();
    event.stopPropagation();
    sendOnceReached(form, event.submitter);
  }, { capture: true });

  document.addEventListener("input", ({ target }) => {
    if (hasDraft(target.form)) save(target.form);
  });

  forgetSent();
  [...document.forms].filter(hasDraft).forEach(restore);
}
