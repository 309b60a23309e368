// Folding, pointing, peeling and keys for the views that tree_view.py writes.
// A notebook runs this once for each output, so it declares nothing but this function.
function gistreeMount(view) {
  const tree = view.querySelector(".gt-tree");
  if (!tree || view.dataset.mounted) return;
  view.dataset.mounted = "true";

  const FIRST_ROWS = 60; // A tree with more starts folded, to about half as many.
  const HINT = "Point at a node to see its text, and click to fold it. N is a nucleus, the main part; S is its satellite.";
  const find = (selector) => view.querySelector(selector);
  const text = find(".gt-text"), status = find(".gt-status"), slider = find(".gt-peel");
  const edus = [...text.querySelectorAll(".gt-edu")];
  const words = edus.map((edu) => edu.textContent.match(/\S+/g)?.length ?? 0);
  const shapes = [...view.querySelectorAll("svg [data-start]")]; // In the order of the rows.

  const rows = [], path = [], rowOf = new Map();
  for (const element of tree.children) {
    const { start, end, role, layer, head } = element.dataset;
    path.length = element.getAttribute("aria-level") - 1;
    const row = { element, role, start: +start, end: +end, layer: +layer, head: +head, parent: path.at(-1), children: [] };
    row.shape = shapes[rows.length];
    row.parent?.children.push(row);
    path.push(row);
    rows.push(row);
    rowOf.set(element, row).set(row.shape, row);
    if (head === undefined) rowOf.set(edus[row.start], row);
    element.tabIndex = -1;
  }
  if (!rows.length) return;

  const deepest = rows.reduce((most, row) => Math.max(most, row.layer), 0);
  const isOpen = (row) => row.element.getAttribute("aria-expanded") === "true";
  const rowAt = (event) => rowOf.get(event.target.closest("[data-start], .gt-edu") ?? view);
  let current = rows[0], lit = [];

  function setOpen(row, open) {
    if (!row.children.length) return;
    row.element.setAttribute("aria-expanded", open);
    if (!open) row.element.querySelector(".gt-preview").textContent = edus[row.head].textContent.slice(0, 200);
  }

  function refresh() {
    const layers = slider ? +slider.value : deepest;
    for (const row of rows) {
      const peeled = row.layer > layers;
      row.element.hidden = peeled || (!!row.parent && (row.parent.element.hidden || !isOpen(row.parent)));
      row.shape?.classList.toggle("gt-peeled", peeled);
      if (!row.children.length) edus[row.start].hidden = peeled;
    }
    if (slider) {
      const count = (all) => words.reduce((sum, size, edu) => sum + (all || !edus[edu].hidden ? size : 0), 0);
      find("output").textContent = `${count(false)} of ${count(true)} words`;
    }
    let shown = current;
    while (shown.element.hidden) shown = shown.parent;
    select(shown);
  }

  function select(row) {
    current.element.tabIndex = -1;
    current = row;
    current.element.tabIndex = 0;
  }

  // Scrolls one pane alone: scrollIntoView would move the page under the pointer.
  function bringIntoView(pane, element) {
    const top = element.offsetTop - pane.scrollTop;
    if (top < 0 || top > pane.clientHeight - 60) pane.scrollTop = element.offsetTop - pane.clientHeight / 4;
  }

  function light(row, scroll) {
    for (const element of lit) {
      element.classList.remove("gt-lit");
      delete element.dataset.lit;
    }
    lit = [];
    status.textContent = HINT;
    if (!row) return;
    lit = [row.element, row.shape ?? row.element];
    for (const element of lit) element.classList.add("gt-lit");
    for (const part of row.children.length ? row.children : [row]) {
      for (const edu of edus.slice(part.start, part.end)) {
        edu.dataset.lit = part.role;
        lit.push(edu);
      }
    }
    const relation = (row.children.length ? row : row.parent)?.element.querySelector(".gt-relation");
    if (relation) {
      const role = row.children.length ? "" : row.role === "N" ? "A nucleus of " : "A satellite of ";
      status.replaceChildren(role, relation.cloneNode(true), ": ", relation.title);
    }
    const first = lit.find((element) => "lit" in element.dataset && !element.hidden);
    if (scroll && first) bringIntoView(text, first);
  }

  function reveal(row) {
    for (let above = row.parent; above; above = above.parent) setOpen(above, true);
    select(row);
    refresh();
    bringIntoView(tree, current.element);
    current.element.focus({ preventScroll: true });
  }

  function toggle(row, open = !isOpen(row)) {
    setOpen(row, open);
    refresh();
  }

  function onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const shown = rows.filter((row) => !row.element.hidden), place = shown.indexOf(current);
    const go = (row) => row?.element.focus();
    const action = {
      ArrowDown: () => go(shown[place + 1]),
      ArrowUp: () => go(shown[place - 1]),
      Home: () => go(shown[0]),
      End: () => go(shown.at(-1)),
      ArrowRight: () => (isOpen(current) ? go(shown[place + 1]) : toggle(current, true)),
      ArrowLeft: () => (isOpen(current) ? toggle(current, false) : go(current.parent)),
      Enter: () => toggle(current),
      " ": () => toggle(current),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  // Opens the widest nodes first, until the outline fills its pane.
  function foldToFit() {
    const nodes = rows.filter((row) => row.children.length).sort((a, b) => b.end - b.start - (a.end - a.start));
    let shown = rows.filter((row) => !row.parent).length;
    for (const row of nodes) {
      setOpen(row, shown < FIRST_ROWS / 2);
      shown += row.children.length;
    }
  }

  view.addEventListener("pointerover", (event) => light(rowAt(event), !text.contains(event.target)));
  view.addEventListener("pointerleave", () => light(null));
  view.addEventListener("click", (event) => {
    const row = rowAt(event);
    if (!row || !getSelection().isCollapsed) return;
    if (tree.contains(event.target)) toggle(row);
    else reveal(row);
  });
  tree.addEventListener("keydown", onKey);
  tree.addEventListener("focusin", (event) => {
    if (!rowAt(event)) return;
    select(rowAt(event));
    light(current, true);
  });
  if (slider) {
    slider.max = deepest;
    slider.value = deepest;
    slider.disabled = !deepest;
    slider.addEventListener("input", refresh);
    for (const [button, open] of [[".gt-fold", false], [".gt-unfold", true]]) {
      find(button).addEventListener("click", () => {
        for (const row of rows) setOpen(row, open);
        refresh();
      });
    }
    find(".gt-controls").hidden = false;
  }
  if (rows.length > FIRST_ROWS) foldToFit();
  refresh();
  light(null);
}
document.querySelectorAll(".gistree").forEach((view) => gistreeMount(view));
