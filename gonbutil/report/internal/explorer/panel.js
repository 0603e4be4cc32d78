// The search box, and the card of the chosen node. Names enter the page only as text nodes.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const count = (n) => n.toLocaleString("en");

// folded is text without case and accents, so that "cote" finds Côte d’Ivoire.
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// matches lists the nodes whose label or name is the query, then those with a word that begins with it, then the rest.
function matches(network, query, most) {
  network.keys ??= network.labels.map((label, node) => folded(`\n${label}\n${network.names[node]}\n`));
  const text = folded(query.trim());
  const ranks = [[], [], []];
  network.keys.forEach((key, node) => {
    if (!text || !key.includes(text)) return;
    const rank = key.includes(`\n${text}\n`) ? 0 : key.includes(`\n${text}`) || key.includes(` ${text}`) ? 1 : 2;
    if (ranks[rank].length < most) ranks[rank].push(node);
  });
  return ranks.flat().slice(0, most);
}

function listenToSearch(input, list, network, choose) {
  const MOST = 8;
  let [found, active] = [[], 0];
  list.id = `twomode-matches-${Math.random()}`;
  input.setAttribute("aria-controls", list.id);

  function show(open) {
    const options = found.map((node, i) => {
      const about = element("small", {}, `${network.nouns[network.sides[node]]}, degree ${count(network.degrees[node])}`);
      const option = element("li", { id: `${list.id}-${i}`, role: "option", ariaSelected: i === active }, network.labels[node], " ", about);
      option.addEventListener("click", () => take(node));
      return option;
    });
    list.replaceChildren(...(options.length ? options : [element("li", {}, "No node on this page has that name.")]));
    list.hidden = !open;
    input.ariaExpanded = open;
    input.setAttribute("aria-activedescendant", (open && options[active]?.id) || "");
  }
  function take(node) {
    input.value = "";
    found = [];
    show(false);
    choose(node);
  }

  input.addEventListener("input", () => {
    [found, active] = [matches(network, input.value, MOST), 0];
    show(input.value.trim() !== "");
  });
  input.addEventListener("blur", () => show(false));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus, and so the list
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: found.length - 1 }[event.key];
    if (event.key === "Escape") show(false);
    if (!found.length) return;
    if (event.key === "Enter") take(found[active]);
    if (step === undefined) return;
    event.preventDefault();
    active = (active + step) % found.length;
    show(true);
  });
}

// links is a list of nodes under a heading, which shows more on request.
function links(network, heading, nodes, link) {
  const [FIRST, MORE] = [8, 100];
  const list = element("ul", {});
  const more = element("button", { type: "button", className: "more" });
  function extend(n) {
    list.append(...nodes.slice(list.children.length, list.children.length + n).map((node) => element("li", {}, link(node))));
    more.textContent = `${count(nodes.length - list.children.length)} more`;
    more.hidden = list.children.length === nodes.length;
  }
  more.addEventListener("click", () => {
    const next = list.children.length;
    extend(MORE);
    list.children[next].firstChild.focus();
  });
  extend(FIRST);
  return nodes.length ? element("div", { className: "links" }, element("h4", {}, heading), list, more) : "";
}

// card describes a node. link makes the link to another.
function card(network, node, onMap, link) {
  const [side, degree, neighbors] = [network.sides[node], network.degrees[node], network.neighbors[node]];
  const [own, other] = [network.nouns[side], network.nouns[1 - side]];
  const facts = [["side", own], ["degree", count(degree)]];
  if (network.names[node] !== network.labels[node]) facts.unshift(["name", network.names[node]]);
  for (const { name, codes, values } of network.attributes) {
    if (values[codes[node]]) facts.push([name, values[codes[node]]]);
  }
  const community = network.attributes.find((attribute) => attribute.name === "community");
  const sameCommunity = (member) => member !== node && community.codes[member] === community.codes[node];
  const members = community ? [...community.codes.keys()].filter(sameCommunity) : [];
  const held = neighbors.length < degree ? `; this page holds ${count(neighbors.length)} of ${count(degree)}` : "";
  return [
    element("h3", { tabIndex: -1 }, network.labels[node]),
    element("p", { className: "facts" }, facts.map((fact) => fact.join(": ")).join(" · ")),
    onMap ? "" : element("p", { className: "facts" }, "It is not on the map, which shows the largest connected part."),
    links(network, `Neighbors: its ${other}${held}`, neighbors, link),
    links(network, `Similar ${own}`, network.similar[node] ?? [], link),
    links(network, `Recommended ${other}`, network.recommended[node] ?? [], link),
    links(network, "In its community", members, link),
  ];
}
