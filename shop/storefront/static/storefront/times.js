// Times in the shopper's own zone.

const style = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short" };
const thisYear = new Intl.DateTimeFormat(document.documentElement.lang, style);
const anyYear = new Intl.DateTimeFormat(document.documentElement.lang, { ...style, year: "numeric" });

export function localTime(moment) {
  const date = new Date(moment);
  return (date.getFullYear() === new Date().getFullYear() ? thisYear : anyYear).format(date);
}

export function showLocalTimes(within) {
  for (const time of within.querySelectorAll("time[datetime]")) time.textContent = localTime(time.dateTime);
}
