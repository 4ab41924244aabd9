// Live countdowns, by the server's clock.
{
  const { now, left, late } = document.getElementById("clock").dataset;
  const skew = Date.parse(now) - Date.now();
  const units = Object.entries({ day: 86400, hour: 3600, minute: 60, second: 1 }).map(([unit, seconds]) => ({
    seconds,
    words: new Intl.NumberFormat(document.documentElement.lang, { style: "unit", unit, unitDisplay: "narrow" }),
  }));

  const inWords = (seconds) => {
    const first = units.findIndex((unit) => seconds >= unit.seconds || unit.seconds === 1);
    const [large, small] = units.slice(first);
    const parts = [large.words.format(Math.floor(seconds / large.seconds))];
    if (small) parts.push(small.words.format(Math.floor((seconds % large.seconds) / small.seconds)));
    return parts.join(" ");
  };

  const tick = () => {
    const time = Date.now() + skew;
    for (const clock of document.querySelectorAll(".countdown")) {
      const seconds = Math.round((Date.parse(clock.dateTime) - time) / 1000);
      clock.textContent = (seconds < 0 ? late : left).replace("{time}", inWords(Math.abs(seconds)));
      clock.classList.toggle("late", seconds < 0);
      clock.classList.toggle("soon", !(Date.parse(clock.dataset.soon) > time));
    }
  };

  tick();
  setInterval(tick, 1000);
  document.addEventListener("htmx:afterSwap", tick);
  document.addEventListener("htmx:afterSettle", tick);
}
