"use strict";
// The marker's page. Each mark is stored under a key of its own, so two tabs can't undo each other's work.
const about = JSON.parse(document.body.dataset.about);
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const papers = all("article");
const prefix = `${about.kind}/${about.lesson}/${about.marker}/`;
// The whole lesson's, so that a mark is still saved after its memo has left this page.
const labels = document.body.dataset.labels.split(" ");
const marks = {};
let at = 0;
let savedUpTo = 0;
let canKeep = true;

function warn(words) {
  byId("warning").textContent = words;
  byId("warning").hidden = !words;
}

function stored(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(prefix + key, JSON.stringify(value));
    return JSON.parse(localStorage.getItem(prefix + key));
  } catch {
    canKeep = false;
    warn("This browser won't keep your work. Press Save my marks before you close the page.");
    return null;
  }
}

// Of two versions of a mark, the later one wins.
function take(label, mark) {
  for (const version of [stored(label), mark]) {
    if (version?.levels && version.time > (marks[label]?.time ?? 0)) marks[label] = version;
  }
  if (marks[label]) stored(label, marks[label]);
}

const newest = () => Math.max(0, ...Object.values(marks).map((mark) => mark.time));
const isDone = (part) => all("fieldset", part).every((criterion) => criterion.querySelector(":checked"));

function fillIn() {
  for (const label of labels) take(label, about.marks[label]);
  for (const form of all("form")) {
    const mark = marks[form.dataset.label];
    for (const radio of all("input", form)) radio.checked = mark?.levels[radio.name] === Number(radio.value);
    form.querySelector("textarea").value = mark?.comment ?? "";
  }
  savedUpTo = Math.max(savedUpTo, stored("saved"), ...Object.values(about.marks).map((mark) => mark.time));
  draw();
}

function draw() {
  for (const form of all("form")) {
    const points = Number(form.dataset.points);
    const earned = all(":checked", form).reduce((sum, radio) => sum + Number(radio.value), 0);
    const top = all("input", form).length - all("fieldset", form).length;
    const score = isDone(form) ? Number(((points * earned) / top).toFixed(2)) : "–";
    form.querySelector("output").value = `${score} of ${points}`;
  }
  papers.forEach((paper, place) => {
    const button = byId("places").children[place];
    paper.hidden = place !== at;
    button.classList.toggle("done", isDone(paper));
    button.setAttribute("aria-current", place === at);
    button.setAttribute("aria-label", `Memo ${place + 1}, ${isDone(paper) ? "marked" : "not marked"}`);
  });
  byId("previous").disabled = at === 0;
  byId("next").disabled = at >= papers.length - 1;
  const file = !newest() ? "" : newest() > savedUpTo ? " Not yet saved to a file." : " All saved to a file.";
  byId("status").textContent = `${papers.filter(isDone).length} of ${papers.length} marked.${file}`;
}

function go(place) {
  at = place;
  draw();
  papers[at].querySelector("h2").focus({ preventScroll: true });
  if (papers[at].getBoundingClientRect().top < byId("bar").offsetHeight) papers[at].scrollIntoView();
}

for (const form of all("form")) {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    take(form.dataset.label, {
      levels: Object.fromEntries(all(":checked", form).map((radio) => [radio.name, Number(radio.value)])),
      comment: form.querySelector("textarea").value,
      time: Math.max(Date.now(), newest() + 1, savedUpTo + 1), // even if this computer's clock is behind
    });
    draw();
  });
}

papers.forEach((_, place) => {
  const button = byId("places").appendChild(document.createElement("button"));
  button.textContent = place + 1;
  button.onclick = () => go(place);
});
byId("previous").onclick = () => go(at - 1);
byId("next").onclick = () => go(at + 1);

byId("save").onclick = () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify({ ...about, marks }, null, 1)], { type: "application/json" }));
  link.download = `${about.lesson}-${about.marker}-marks.json`;
  link.click();
  stored("saved", (savedUpTo = newest()));
  draw();
};

byId("load").onchange = async ({ target }) => {
  try {
    const file = JSON.parse(await target.files[0].text());
    if (["kind", "lesson", "marker"].some((name) => file[name] !== about[name])) throw new Error();
    if (canKeep) warn("");
    for (const label of labels) take(label, file.marks[label]);
    fillIn();
  } catch {
    warn(`That is not a file of ${about.marker}'s marks for this lesson. Nothing was changed.`);
  }
  target.value = "";
};

addEventListener("storage", fillIn);
addEventListener("beforeunload", (event) => {
  if (!canKeep && newest() > savedUpTo) event.preventDefault();
});
warn("");
fillIn();
at = Math.max(0, papers.findIndex((paper) => !isDone(paper)));
draw();
