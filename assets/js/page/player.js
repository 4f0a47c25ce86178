// Plays a lesson: while the panel has a `data-tick`, its command goes out after each pause.

export function watchPlayer({ session, panels }) {
  let timer = 0;
  const tick = () => {
    const player = document.querySelector("[data-tick]");
    if (player && panels.isCurrent) session.send(JSON.parse(player.dataset.tick));
  };
  panels.addEventListener("render", () => {
    clearTimeout(timer);
    const player = document.querySelector("[data-tick]");
    if (player) timer = setTimeout(tick, Number(player.dataset.pause));
  });
}
