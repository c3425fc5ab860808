// What the page does outside its players: following the address, keys, scrolling and downloads.

const PNG_SCALE = 3;

const players = Array.from(document.querySelectorAll(".player"), (root) => new Player(root));

/** Show just what the address names, so that Back and Forward are always right. */
function followAddress() {
  const [, id, step] = location.hash.match(/^#?(.*?)(?:\/step-(\d+))?$/);
  const target = id ? document.getElementById(id) : null;
  const section = target?.closest("section");
  if ("paged" in document.body.dataset) {
    for (const other of document.querySelectorAll("section")) other.hidden = other !== section;
    document.getElementById("contents").hidden = Boolean(section);
  }
  const lost = document.getElementById("lost");
  lost.hidden = !id || Boolean(target);
  if (!lost.hidden) lost.textContent = `The link is to “${id.replaceAll("-", " ")}”, which is not in this page. Here is what is.`;
  target?.closest("details")?.setAttribute("open", "");

  const named = step && players.find((player) => player.id === id);
  for (const player of players) player.open(player === named ? Number(step) : 0);
  markOverflows(document);
  if (named) named.root.scrollIntoView();
  else if (target) target.scrollIntoView();
  else if (id) scrollTo(0, 0);
}

/** The keys drive the player that has the focus, if it can be seen, or else the most visible. */
function driven() {
  const seen = players.filter((player) => player.inView() > 0);
  const focused = seen.find((player) => player.root.contains(document.activeElement));
  return focused ?? seen.sort((a, b) => b.inView() - a.inView())[0];
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.target.matches(".scroll[tabindex]") && !event.shiftKey) return; // the arrows scroll it
  const player = driven();
  const inside = player?.root.contains(event.target);
  const action = {
    ArrowLeft: event.shiftKey ? "previousRevision" : "back",
    ArrowRight: event.shiftKey ? "nextRevision" : "forward",
    Home: inside && "first",
    End: inside && "last",
    p: "play",
  }[event.key];
  if (!player || !action) return;
  event.preventDefault();
  player.act(action);
}

/** A table or figure that is wider than its place can take the focus, and so be scrolled by keys. */
function markOverflows(root) {
  const boxes = Array.from(root.querySelectorAll(".scroll"), (box) => [box, box.scrollWidth > box.clientWidth]);
  for (const [box, overflows] of boxes) {
    if (overflows) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}

function offerDownloads(figure) {
  const text = new XMLSerializer().serializeToString(figure.querySelector("svg"));
  const link = figure.querySelector("a[download]");
  link.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
  figure.querySelector("button").addEventListener("click", () => savePng(link.href, figure.dataset.file));
  figure.querySelector(".downloads").hidden = false;
}

async function savePng(address, name) {
  const image = new Image();
  image.src = address;
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.width = image.width * PNG_SCALE;
  canvas.height = image.height * PNG_SCALE;
  const pen = canvas.getContext("2d");
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: `${name}.png` }).click();
}

addEventListener("keydown", onKey);
addEventListener("hashchange", followAddress);
addEventListener("resize", () => markOverflows(document));
addEventListener("stepped", (event) => markOverflows(event.target));
addEventListener("toggle", (event) => markOverflows(event.target), { capture: true });
document.querySelectorAll("figure").forEach(offerDownloads);
followAddress();
