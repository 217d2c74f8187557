// Keeps the reply form to the kinds of reply that its subject takes.
"use strict";

{
  const form = document.getElementById("reply");
  const kinds = () => [...form.querySelectorAll("[name=kind]")];

  // chosen is the kind that was picked before the page was last updated.
  let chosen = null;

  // A kind that no longer applies gives way to a comment, which changes nothing.
  const showKinds = () => {
    const offered = (form.about.selectedOptions[0]?.dataset.kinds ?? "comment").split(" ");
    const applying = kinds().filter((kind) => offered.includes(kind.value));
    const picked = applying.find((kind) => kind.checked) ?? applying.find((kind) => kind.value === "comment");
    for (const kind of kinds()) {
      kind.labels[0].toggleAttribute("hidden", !applying.includes(kind));
      kind.checked = kind === picked; // Once this is set, an update of the page leaves it alone.
    }
    document.getElementById("effect").textContent = picked?.dataset.effect ?? "";
    return picked?.value;
  };

  const warnOfLostKind = (isLost) => {
    document.getElementById("kind-lost").hidden = !isLost;
  };

  const afterChoice = () => {
    chosen = showKinds();
    warnOfLostKind(false);
  };

  const afterUpdate = () => warnOfLostKind(showKinds() !== chosen && form.content.value !== "");

  const pick = ({ about, kind }) => {
    form.about.value = about;
    for (const radio of kinds()) radio.checked = radio.value === kind;
    for (const type of ["change", "input"]) form.about.dispatchEvent(new Event(type, { bubbles: true }));
    form.scrollIntoView({ block: "nearest" });
    form.content.focus();
  };

  if (form) {
    afterChoice();
    form.addEventListener("change", ({ target }) => target !== form.content && target !== form.sources && afterChoice());
    const updates = new MutationObserver(afterUpdate);
    for (const region of form.querySelectorAll("[data-live]")) updates.observe(region, { subtree: true, childList: true, attributes: true });
    document.addEventListener("click", (event) => {
      const link = event.target.closest("a[data-about]");
      if (!link) return;
      event.preventDefault();
      pick(link.dataset);
    });
  }
}
