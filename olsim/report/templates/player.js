// Every step was drawn when the page was made. A player only swaps the right pieces into view.
"use strict";

const STEP_MS = 800;

class Player {
  constructor(root) {
    this.root = root;
    this.id = root.dataset.player;
    Object.assign(this, JSON.parse(root.querySelector("script").textContent));
    this.pieces = root.querySelectorAll(":scope > template");
    this.slider = root.querySelector("input");
    this.last = this.steps.length - 1;
    this.timer = null;

    this.slider.addEventListener("input", () => this.go(this.slider.valueAsNumber));
    for (const button of root.querySelectorAll("button")) {
      button.addEventListener("click", () => this.act(button.dataset.go));
    }
    root.querySelector(".controls").hidden = false;
    this.show(0);
  }

  /** The place that each move leads to from here, or undefined if it leads nowhere. */
  moves() {
    const place = this.place;
    return {
      first: 0,
      last: this.last,
      back: place > 0 ? place - 1 : undefined,
      forward: place < this.last ? place + 1 : undefined,
      previousRevision: this.revisions.findLast((other) => other < place),
      nextRevision: this.revisions.find((other) => other > place),
    };
  }

  act(name) {
    if (name !== "play") this.go(this.moves()[name] ?? this.place);
    else if (this.timer) this.go(this.place);
    else this.play();
  }

  /** Stop at a place, and put it in the address bar. */
  go(place) {
    this.pause();
    this.show(place);
    try {
      history.replaceState(null, "", this.link());
    } catch {
      // Safari refuses when asked too often; the link beside the buttons is always right.
    }
  }

  play() {
    if (this.place === this.last) this.show(0);
    this.root.querySelector('[data-go="play"]').textContent = "Pause";
    this.timer = setInterval(() => {
      if (this.place + 1 < this.last) this.show(this.place + 1);
      else this.go(this.last);
    }, STEP_MS);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.root.querySelector('[data-go="play"]').textContent = "Play";
  }

  link() {
    return `#${this.id}/step-${this.steps[this.place]}`;
  }

  show(place) {
    const { root } = this;
    const step = this.steps[place].toLocaleString("en");
    this.place = this.slider.value = place;
    this.slider.setAttribute("aria-valuetext", `step ${step}`);
    root.querySelector("output").textContent = step;
    root.querySelector(".position").href = this.link();
    root.querySelector(".missing").hidden = true;
    for (const now of root.querySelectorAll(".now")) now.setAttribute("transform", `translate(${place})`);
    for (const [name, target] of Object.entries(this.moves())) {
      root.querySelector(`[data-go="${name}"]`)?.setAttribute("aria-disabled", target === undefined);
    }
    root.querySelectorAll(".lane").forEach((lane, i) => {
      this.frames[i][place].forEach((piece, part) => {
        const slot = lane.querySelector(`[data-part="${this.parts[part]}"]`);
        if (slot.dataset.piece === String(piece)) return; // which keeps a table's scroll position
        slot.dataset.piece = piece;
        slot.replaceChildren(this.pieces[piece].content.cloneNode(true));
      });
    });
  }

  /** Follow a link. A step that the page does not hold gives the nearest earlier one. */
  open(step) {
    this.pause();
    this.show(this.steps.findLastIndex((held) => held <= step));
    const missing = this.root.querySelector(".missing");
    missing.hidden = this.steps[this.place] === step;
    missing.textContent = `Step ${step} is not in this page; this is the nearest before it.`;
    this.root.closest("details")?.setAttribute("open", "");
    this.root.scrollIntoView();
  }

  /** How much of the window's height it fills. */
  inView() {
    if (this.root.closest("details:not([open])")) return 0;
    const { top, bottom } = this.root.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  }
}

const players = Array.from(document.querySelectorAll(".player"), (root) => new Player(root));

/** The keys drive the player that has the focus, if it can be seen, or else the most visible. */
function driven() {
  const seen = players.filter((player) => player.inView() > 0);
  const focused = seen.find((player) => player.root.contains(document.activeElement));
  return focused ?? seen.sort((a, b) => b.inView() - a.inView())[0];
}

addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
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
});

function followLink() {
  const [, id, step] = location.hash.match(/^#(.+)\/step-(\d+)$/) ?? [];
  players.find((player) => player.id === id)?.open(Number(step));
}

addEventListener("hashchange", followLink);
followLink();
