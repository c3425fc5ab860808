// Every step was drawn when the page was made. A player only swaps the right pieces into view.
"use strict";

const STEP_MS = 800;
const MARK_REACH_PX = 8;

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
    root.querySelectorAll(".tracks svg").forEach((track, lane) => {
      track.addEventListener("click", (event) => this.go(this.placeAt(event.clientX, track, lane)));
    });
    root.querySelector(".controls").hidden = false;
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

  /** Where a click on a lane's track leads: to a mark, if one is near enough. */
  placeAt(x, track, lane) {
    const { left, width } = track.getBoundingClientRect();
    const clicked = ((x - left) / width) * this.last;
    const away = (place) => (Math.abs(place - clicked) * width) / this.last;
    const near = this.marks[lane].filter((place) => away(place) <= MARK_REACH_PX);
    return near.sort((a, b) => away(a) - away(b))[0] ?? Math.min(Math.max(Math.round(clicked), 0), this.last);
  }

  act(name) {
    if (name !== "play") this.go(this.moves()[name] ?? this.place);
    else if (this.timer) this.go(this.place);
    else this.play();
  }

  go(place) {
    this.pause();
    this.visit(place);
  }

  /** Show a place, keep the player in view, and put the step in the address bar. */
  visit(place) {
    const before = this.root.getBoundingClientRect();
    this.show(place);
    this.stayInView(before);
    try {
      history.replaceState(null, "", this.link());
    } catch {
      // Safari refuses when asked too often; the link beside the buttons is always right.
    }
  }

  /** A shorter step would leave a reader who has scrolled down looking at what lies below it. */
  stayInView(before) {
    if (before.top >= 0 || before.bottom <= 0) return;
    const { top, bottom } = this.root.getBoundingClientRect();
    const lost = Math.min(before.bottom, innerHeight) - bottom;
    const margin = parseFloat(getComputedStyle(this.root).scrollMarginTop);
    if (lost > 0) scrollBy(0, Math.max(-lost, top - margin));
  }

  play() {
    if (this.place === this.last) this.visit(0);
    this.root.querySelector('[data-go="play"]').textContent = "Pause";
    this.timer = setInterval(() => {
      if (this.place + 1 < this.last) this.visit(this.place + 1);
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
    root.dispatchEvent(new Event("stepped", { bubbles: true }));
  }

  /** Follow a link. A step that the page does not hold gives the nearest earlier one. */
  open(step) {
    this.pause();
    this.show(this.steps.findLastIndex((held) => held <= step));
    const missing = this.root.querySelector(".missing");
    missing.hidden = this.steps[this.place] === step;
    missing.textContent = `Step ${step} is not in this page; this is the nearest before it.`;
  }

  /** How much of the window's height it fills. */
  inView() {
    if (this.root.closest("details:not([open])")) return 0;
    const { top, bottom } = this.root.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  }
}
