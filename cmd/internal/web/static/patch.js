// Makes a part of the page equal to a newer copy of it. It changes only what differs,
// so that the focus, a selection, a choice and an open <details> all stay.
"use strict";

// These are the reader's, and not the server's.
const readersAttributes = ["open"];
const chosenSelects = new WeakSet();

document.addEventListener("change", ({ target }) => chosenSelects.add(target));

function patchRegion(region, fresh) {
  const focused = document.activeElement;
  const selects = [region, ...region.querySelectorAll("select")].filter((select) => chosenSelects.has(select));
  const choices = selects.map((select) => [select, select.selectedOptions[0]]);
  patchChildren(region, fresh);
  for (const [select, option] of choices) {
    if (!option) continue;
    const offered = [...select.options].find((other) => other.value === option.value);
    if (!offered) select.add(option);
    (offered ?? option).selected = true;
  }
  if (focused.isConnected) return;
  const twins = [...region.querySelectorAll(focused.localName)].filter((other) => keyOf(other) === keyOf(focused));
  twins[0]?.focus({ preventScroll: true });
}

// keyOf tells which node of the newer copy is the same thing as this one.
function keyOf(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  const own = node.id || node.getAttribute("href") || node.getAttribute("name") || node.getAttribute("value");
  const ofRow = node.localName === "li" && node.querySelector(".title")?.textContent;
  return `${node.nodeName} ${own || ofRow || node.classList[0] || ""}`;
}

// Moving a node would take the focus from it, so one that has moved up is added anew.
function patchChildren(parent, fresh) {
  const wanted = [...fresh.childNodes];
  const keysLeft = new Map();
  for (const key of wanted.map(keyOf)) keysLeft.set(key, (keysLeft.get(key) ?? 0) + 1);
  const isStillWanted = (node) => keysLeft.get(keyOf(node)) > 0;
  let next = parent.firstChild;
  const dropNext = () => {
    const dropped = next;
    next = next.nextSibling;
    dropped.remove();
  };
  for (const node of wanted) {
    const key = keyOf(node);
    // A text between two elements is never worth keeping at the cost of either.
    while (next && keyOf(next) !== key && (!isStillWanted(next) || next.nodeType === Node.TEXT_NODE)) dropNext();
    keysLeft.set(key, keysLeft.get(key) - 1);
    if (next && keyOf(next) === key) {
      patchNode(next, node);
      next = next.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
  while (next) dropNext();
}

function patchNode(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) return patchText(node, fresh.data);
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (readersAttributes.includes(name)) continue;
    const value = fresh.getAttribute(name);
    if (value === null) node.removeAttribute(name);
    else if (value !== node.getAttribute(name)) node.setAttribute(name, value);
  }
  patchChildren(node, fresh);
}

function patchText(node, text) {
  const shortest = Math.min(node.length, text.length);
  let start = 0;
  let end = 0;
  while (start < shortest && node.data[start] === text[start]) start++;
  while (start + end < shortest && node.data.at(-1 - end) === text.at(-1 - end)) end++;
  node.replaceData(start, node.length - start - end, text.slice(start, text.length - end));
}
